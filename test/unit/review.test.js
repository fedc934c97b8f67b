import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planSignOff, signedIn } from '../../addon/review/plan-sign-off';
import { layoutOf } from '../../addon/viewer/matrix-layout';
import { areasOf, placesOf } from '../../addon/viewer/places';
import { choose } from '../../src/engine/review/choose';
import { tokenWith } from '../../src/explain/element-names';
import { changeOf } from '../../src/model/change';
import { isVariablesFile } from '../../src/model/panel';
import { titleOf } from '../../src/report/names';
import { groupCauses } from '../../src/verdict/causes';
import { FAILED, result } from '../support/results.js';

const CAUSES = ['aaaaaaaa', 'bbbbbbbb'];
const region = { x: 0, y: 0, width: 800, height: 40 };

const failing = fc.record({
  kind: fc.constantFrom('baseline', 'export'),
  causes: fc.subarray(CAUSES),
  explained: fc.boolean(),
  isTicked: fc.boolean(),
  isOut: fc.boolean(),
});

test('what a sign-off counts and lists is what its line takes', () => {
  const check = (given, causes, later) => {
    const rungs = given.map(({ kind, causes: own, explained }, at) =>
      result(`s--${at}`, { ...FAILED, reference: { kind }, causes: own, explained: explained && own.length > 0 }),
    );
    const plan = planSignOff(rungs, {
      causes,
      rungs: rungs.filter((_, at) => given[at].isTicked && !given[at].isOut),
      except: rungs.filter((_, at) => given[at].isOut).map(({ id }) => id),
      isTodo: (_, id) => later.includes(id),
    });
    const run = { results: rungs, verdict: { rungs, causes: CAUSES.map((id) => ({ id })) } };
    const diverged = [...plan.line.intended, ...plan.line.todo];
    const taken = [
      choose(run, 'accept', plan.line, new Set()),
      choose(
        run,
        'diverge',
        { ids: diverged.filter((id) => !CAUSES.includes(id)), causes: diverged.filter((id) => CAUSES.includes(id)) },
        new Set(),
      ),
    ].flatMap((chosen) => [chosen, ...chosen.causes].flatMap(({ results }) => results));
    expect(new Set(taken)).toEqual(new Set(signedIn(plan)));
    const said = [...plan.entries, ...plan.left].map(({ rung }) => rung);
    expect(rungs.filter((rung) => rung.causes.some((id) => causes.includes(id)) && !said.includes(rung))).toEqual([]);
  };
  fc.assert(fc.property(fc.array(failing, { maxLength: 6 }), fc.subarray(CAUSES), fc.subarray(CAUSES), check), {
    seed: 39,
  });
});

test('an exception to one cause leaves the other whole', () => {
  const rungs = [0, 0, 1, 1].map((cause, at) =>
    result(`s--${at}`, { ...FAILED, reference: { kind: 'export' }, causes: [CAUSES[cause]], explained: at < 3 }),
  );
  const { line, entries } = planSignOff(rungs, { causes: CAUSES, rungs: [], except: ['s--0'], isTodo: () => false });
  expect(line.intended).toEqual([CAUSES[1], 's--1']);
  expect(entries.map(({ outcome }) => outcome)).toEqual(['taken-out', 'known', 'known', 'partly']);
});

test('one edited token is one cause, for baselines and for designs', () => {
  const style = { kind: 'style', property: 'color', from: '#111111', to: '#222222', token: '--ink', region };
  const changes = [{ tokenValues: { from: '#111111', to: '#222222' } }, { tokenOrigin: '--ink', tokenRole: 'used' }];
  const rungs = [0, 1, 1].map((kind, at) =>
    result(`s--${at}`, { ...FAILED, changes: [changeOf({ ...style, ...changes[kind] })] }),
  );
  expect(groupCauses(rungs).causes).toMatchObject([
    { text: '--ink #111111 → #222222', rungs: ['s--0', 's--1', 's--2'] },
  ]);
});

test('a cause names no alias that only some of its rungs use', () => {
  const style = {
    kind: 'style',
    property: 'color',
    from: '#111111',
    to: '#222222',
    tokenOrigin: '--grey',
    tokenRole: 'used',
    region,
  };
  const rungs = ['--a', '--b'].map((token) =>
    result(`s${token}`, { ...FAILED, changes: [changeOf({ ...style, token })] }),
  );
  expect(groupCauses(rungs).causes).toMatchObject([{ text: '--grey #111111 → #222222' }]);
});

test.each([
  [{ property: 'padding-left' }, { x: 0, width: 120 }],
  [
    { property: 'padding', from: '16px', to: '16px 16px 16px 29px' },
    { x: 0, width: 120 },
  ],
  [
    { property: 'margin', from: '4px 8px', to: '4px 2px 4px 8px' },
    { x: 680, width: 120 },
  ],
  [{ property: 'border-bottom' }, { x: 0, y: 16, width: 800 }],
  [{ property: 'border-color' }, region],
])('%o is looked at where it is, and not at what else differs', (style, place) => {
  const changes = [changeOf({ kind: 'style', ...style, region })];
  const [{ box }] = placesOf(result('a', { changes, regions: [{ ...region, x: 790, width: 10 }] }));
  expect(box).toMatchObject(place);
});

test('a known difference stays known inside a new one, and hides none that lies in it', () => {
  const [outer, inner] = [region, { x: 10, y: 10, width: 20, height: 20 }].map((own) => [
    changeOf({ kind: 'style', region: own }),
  ]);
  expect(areasOf({ changes: outer, known: inner }).known).toHaveLength(1);
  expect(areasOf({ changes: inner, known: outer }).known).toEqual([]);
});

test("a gap is told to use a space of the scale, and no other component's token", () => {
  const recommended = (name) => tokenWith({ [name]: '8px' }, 'gap', '8px');
  const names = ['--space-2', '--sds-size-space-200', '--card-gap', '--button-padding-x', '--letter-spacing-wide'];
  expect(names.filter(recommended)).toEqual(names.slice(0, 2));
});

test('a slash in a name makes no component, and variables are known by their content', () => {
  const rung = result('a--b', { title: 'Forms/Field/Four w/ slash', component: 'Forms/Field', mode: 'dark' });
  expect(titleOf(rung)).toBe('Field: Four w/ slash (dark)');
  expect([isVariablesFile('Dark.json', '{"com.figma.variableId":1}'), isVariablesFile('a.figma.json', '{}')]).toEqual([
    true,
    false,
  ]);
});

test('variants of unlike sizes keep the rows and columns that they have in Figma', () => {
  const cell = (Size, State, x, y, width) => ({ values: { Size, State }, box: { x, y, width, height: 20 } });
  const { rows, columns } = layoutOf([
    cell('S', 'B', 130, 42, 60),
    cell('L', 'A', 0, 0, 100),
    cell('L', 'B', 110, 0, 100),
    cell('S', 'A', 20, 40, 60),
  ]);
  expect([rows, columns].map((lines) => lines.map(({ name }) => name).join())).toEqual(['L,S', 'A,B']);
});
