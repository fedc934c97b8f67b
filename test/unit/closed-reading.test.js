// Nothing that paints may be passed over without a decision.
import { createRequire } from 'node:module';
import ts from 'typescript';
import { expect, test } from 'vitest';
import * as styles from '../../src/page/measure/styles';
import { layersOf } from '../../src/references/figma/layers';
import { figmaNode } from '../../src/references/figma/node';
import { HARMLESS } from '../../src/references/figma/properties';
import { frame, shadow, solid, stroke } from '../support/nodes.js';

const { resolve } = createRequire(import.meta.url);

test("each property of Figma's nodes, text styles, paints and effects is read or harmless", () => {
  const file = resolve('@figma/rest-api-spec/dist/api_types.ts');
  const program = ts.createProgram([file], { noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const types = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const { style, fills, effects } = figmaNode.shape;
  const read = {
    SubcanvasNode: figmaNode,
    TypeStyle: style.unwrap(),
    Paint: fills.unwrap().element,
    Effect: effects.unwrap().element,
  };
  const all = Object.entries(read).flatMap(([name, { shape }]) => {
    const type = checker.getDeclaredTypeOfSymbol(types.find((one) => one.name === name));
    const keys = (type.types && type.isUnion() ? type.types : [type]).flatMap((one) => one.getProperties());
    return keys.map((key) => ({
      name: `${name}.${key.name}`,
      isListed: key.name in shape || Object.values(HARMLESS).flat().includes(key.name),
    }));
  });
  expect(all.length).toBeGreaterThan(150);
  expect([...new Set(all.filter(({ isListed }) => !isListed).map(({ name }) => name))]).toEqual([]);
});

test("each of the DOM's styles is compared, harmless or unread", () => {
  const file = resolve('typescript/lib/lib.dom.d.ts');
  const declaration = ts
    .createSourceFile(file, ts.sys.readFile(file), ts.ScriptTarget.Latest)
    .statements.find(({ name }) => name?.text === 'CSSStyleDeclaration');
  const names = declaration.members
    .filter(
      (member) => ts.isPropertySignature(member) && !/^(webkit|css|length|parentRule|all$)/.test(member.name.text),
    )
    .map(({ name }) => name.text.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
  const listed = [
    styles.COMPARED,
    ...Object.values(styles.HARMLESS),
    ...Object.values(styles.UNREAD).map(Object.keys),
  ].flat();
  const isListed = (name) => listed.some((other) => `${name}-`.startsWith(`${other}-`) || other.startsWith(`${name}-`));
  expect(names.length).toBeGreaterThan(400);
  expect(names.filter((name) => !isListed(name))).toEqual([]);
});

test.each([
  [{}, undefined],
  [{ cornerRadius: 8, cornerSmoothing: 0.6 }, 'its corner smoothing'],
  [{ effects: [{ type: 'NOISE' }] }, 'its blur, noise or texture'],
  [{ effects: [{ type: 'NOISE', visible: false }] }, undefined],
  [{ effects: [{ ...shadow(0, 2, 4, 0, '#00000040'), blendMode: 'MULTIPLY' }] }, 'its blended shadow'],
  [{ ...stroke('#000000', 4), strokeJoin: 'BEVEL' }, "its stroke's joins"],
  [{ type: 'STICKY' }, 'its type of layer'],
])('a box with %j leaves %s to the pixels', (keys, unread) => {
  expect(layersOf(frame([0, 0, 40, 40], { fills: solid('#0f766e'), ...keys })).root.unread).toBe(unread);
});
