import { expect, test } from 'vitest';
import { parseCriteria } from '../../src/plan/criteria/parse';

const CLEAN = `# Cart
### R001: Totals
- [ ] the sum is right
- [ ] [visual] path=/cart viewport=375x812 selector="#total" occluded_check=true checks=["the total is readable", "it's not cut, at all"]

\`\`\`md
- [ ] [visual] path=/example
\`\`\`
#### Details
- [ ] [visual] story=cart--full
### R002: Empty
- [ ] [visual] path=/cart?empty=1
`;

test("a criterion's id counts all the checkboxes of its requirement", () => {
  expect(parseCriteria(CLEAN, 'spec.md')).toMatchObject([
    {
      acId: 'R001.AC2',
      line: 4,
      path: '/cart',
      viewport: { width: 375, height: 812 },
      selector: '#total',
      occludedCheck: true,
      checks: ['the total is readable', "it's not cut, at all"],
    },
    { acId: 'R001.AC3', story: 'cart--full', viewport: { width: 1280, height: 800 }, occludedCheck: false, checks: [] },
    { acId: 'R002.AC1', path: '/cart?empty=1' },
  ]);
});

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['stars and ticks', CLEAN.replaceAll('- [ ]', '  * [x]')],
  ['single quotes', CLEAN.replaceAll('"', "'")],
  ['curly quotes', CLEAN.replace(/"(.*?)"/g, '“$1”')],
  ['non-breaking spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['terminal colours', CLEAN.replace(/^- .*/gm, '\x1b[1m$&\x1b[0m')],
  ['wrapped lines', CLEAN.replace('true checks', 'true\n      checks').replace('\n\n```', '\n```')],
  ['escaped brackets', CLEAN.replaceAll('[visual]', '\\[visual\\]')],
  ['quotations', CLEAN.replace(/^/gm, '> ')],
  ['tildes', CLEAN.replaceAll('```', '~~~')],
])('%s change nothing', (_, typed) => expect(parseCriteria(typed, 'spec.md')).toEqual(parseCriteria(CLEAN, 'spec.md')));

test.each([
  ['viewport=1280x800', /either path= or story=/],
  ['path=/a viewport=big', /viewport: expected a size/],
  ['path=/a selecter=p', /Did you mean "selector"/],
  ['path=/a checks=["open', /checks is missing, or has a quote/],
  ['path=//other.example', /starts with one slash/],
  ['path=/a occluded_check=true', /needs selector/],
])('%s is reported with its line', (attributes, message) => {
  const parse = () => parseCriteria(`## R1 One\n\n- [ ] [visual] ${attributes}`, 'spec.md');
  expect(parse).toThrow(/spec\.md, line 3/);
  expect(parse).toThrow(message);
});
