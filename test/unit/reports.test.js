import { expect, test } from 'vitest';
import { changeOf } from '../../src/model/change';
import { evidenceReport } from '../../src/report/evidence';
import { markdownReport } from '../../src/report/markdown';
import { terminalReport } from '../../src/report/terminal';
import { FAILED, result, UNREFERENCED, verdictOf } from '../support/results.js';

const region = { x: 0, y: 0, width: 8, height: 8 };
const place = { output: '/p/.design-gate', cwd: '/p' };

test("users' text stays text in Markdown and in a terminal", () => {
  const verdict = verdictOf([
    result('a | b <img src=x>', { ...FAILED, notes: [{ by: 'person', text: '\x1b[2J[x](y)\n# @team' }] }),
  ]);
  const row = markdownReport(verdict)
    .split('\n')
    .find((line) => line.includes('img'));
  expect(row).toContain('a \\| b &lt;img src=x&gt;');
  expect(row).toContain('\\[x\\](y) # @\u200bteam');
  expect(terminalReport(verdict, place)).not.toContain('\x1b[2J');
  expect(terminalReport(verdict, place)).toContain("design-gate accept 'a | b <img src=x>'");
});

test('the Markdown of 5,000 rungs fits a GitHub comment, failures first', () => {
  const rungs = Array.from({ length: 5000 }, (_, at) => result(`story--number-${at}`, at % 2 ? FAILED : {}));
  const markdown = markdownReport(verdictOf(rungs));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/### Failures \(2500\)[^]*story--number-1 \| fail \| 0 \/ 0.01[^]*and \d+ more/);
});

test('a run that compared nothing says so', () => {
  const verdict = verdictOf([result('a', UNREFERENCED)]);
  for (const report of [terminalReport(verdict, place), markdownReport(verdict)])
    expect(report).toContain('NOTHING WAS COMPARED');
  expect(evidenceReport(verdict, String)).toContain('| Visual check | SKIP |');
});

test('the evidence report numbers its findings by priority', () => {
  const shot = {
    viewport: { width: 375, height: 812 },
    images: { candidate: 'c.png' },
    capture: { width: 375, height: 900, background: '#ffffff', browser: 'Chromium 1' },
    reference: { kind: 'baseline' },
  };
  const report = evidenceReport(
    verdictOf([
      result('shade', {
        ...FAILED,
        ...shot,
        changes: [changeOf({ kind: 'style', element: 'p', label: 'Removed', property: 'color', region })],
      }),
      result('gone', { ...FAILED, ...shot, changes: [changeOf({ kind: 'missing', element: 'svg', region })] }),
      result('empty', {
        ...FAILED,
        renderValid: false,
        code: 'blank',
        reason: 'blank: one flat colour. Set allowBlank.',
      }),
    ]),
    (image) => `out/${image}`,
  );
  expect(report.match(/^### .*/gm)).toEqual([
    '### Visual Verification',
    '### Visual analysis',
    '### Visual Evidence',
    '### Visual Findings',
  ]);
  expect(report.match(/VIS-\d\*\* \(P\d\) \w+/g)).toEqual(['VIS-1** (P1) blank', 'VIS-2** (P2) svg', 'VIS-3** (P3) p']);
  expect(report).toMatch(
    /Viewport: 375×812\s+Screenshot: out\/c.png\s+Result: FAIL\s+Observed: The image is 375×900 px/,
  );
});

test('with no browser the evidence is blocked', () => {
  const rung = result('a', {
    status: 'error',
    pass: false,
    renderValid: false,
    code: 'capture-unavailable',
    reason: 'capture-unavailable: no Chromium',
  });
  expect(evidenceReport(verdictOf([rung]), String)).toMatch(/Browser tools \| BLOCKED[^]*Visual check \| BLOCKED/);
});
