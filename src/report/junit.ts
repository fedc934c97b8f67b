import type { RungResult, Verdict } from '../model/verdict';
import { escapeXml } from '../wording/escape';
import { measuredText, ratioText, tally } from './tally';

type PathOf = (image: string) => string;

function testCase(rung: RungResult, pathOf: PathOf): string {
  const { id, base, status, reason, notes, findings, images } = rung;
  const ratio = ratioText(rung);
  const details = [
    ratio && `diffRatio / threshold: ${ratio}`,
    measuredText(rung),
    ...notes.map(({ text }) => text),
    ...findings.map(({ rule, text }) => `${rule}: ${text}`),
    ...Object.values(images),
  ];
  // A story's own words must not attach a file.
  const text = escapeXml(details.filter(Boolean).join('\n').replaceAll('[[ATTACHMENT|', '[ [ATTACHMENT|'));
  // GitLab shows only the first.
  const attached = [images.diff, images.candidate, images.reference].flatMap((image) =>
    image ? [`[[ATTACHMENT|${pathOf(image)}]]`] : [],
  );
  const output = [status === 'pass' ? text : '', escapeXml(attached.join('\n'))].filter(Boolean).join('\n');
  const attributes = `message="${escapeXml(reason)}" type="${escapeXml(rung.code)}"`;
  const inside = {
    pass: '',
    fail: `<failure ${attributes}>${text}</failure>`,
    error: `<error ${attributes}>${text}</error>`,
    skipped: `<skipped message="${escapeXml(reason)}"/>`,
  }[status];
  return `    <testcase classname="${escapeXml(base)}" name="${escapeXml(id)}">${inside}${output && `<system-out>${output}</system-out>`}</testcase>`;
}

export function junitReport({ rungs, errors: runErrors, generatedAt }: Verdict, pathOf: PathOf = String): string {
  const { failed, errors, blocked, unreferenced } = tally(rungs);
  const counts = `name="design-gate" tests="${rungs.length + runErrors.length}" failures="${failed}" errors="${errors + runErrors.length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite ${counts} skipped="${blocked + unreferenced}" timestamp="${escapeXml(generatedAt.slice(0, 19))}">`,
    ...runErrors.map(
      ({ code, text }) =>
        `    <testcase classname="run" name="${escapeXml(code)}"><error message="${escapeXml(text)}"/></testcase>`,
    ),
    ...rungs.map((rung) => testCase(rung, pathOf)),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
