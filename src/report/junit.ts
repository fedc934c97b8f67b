import type { RungResult, Verdict } from '../model/verdict';
import { escapeXml } from '../wording/escape';
import { layersText, ratioText, tally } from './tally';

function testCase(rung: RungResult): string {
  const { id, base, status, reason, notes, findings, images } = rung;
  const ratio = ratioText(rung);
  const details = [
    ratio && `diffRatio / threshold: ${ratio}`,
    layersText(rung),
    ...notes.map(({ text }) => text),
    ...findings.map(({ rule, text }) => `${rule}: ${text}`),
    ...Object.values(images),
  ];
  const text = escapeXml(details.filter(Boolean).join('\n'));
  const attributes = `message="${escapeXml(reason)}" type="${escapeXml(rung.code)}"`;
  const inside = {
    pass: `<system-out>${text}</system-out>`,
    fail: `<failure ${attributes}>${text}</failure>`,
    error: `<error ${attributes}>${text}</error>`,
    skipped: `<skipped message="${escapeXml(reason)}"/>`,
  }[status];
  return `    <testcase classname="${escapeXml(base)}" name="${escapeXml(id)}">${inside}</testcase>`;
}

export function junitReport({ rungs, errors: runErrors, generatedAt }: Verdict): string {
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
    ...rungs.map(testCase),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
