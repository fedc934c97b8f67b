import { crc32, deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { chipDesign, makeProject } from '../support/project.js';
import { serveFixtures } from '../support/server.js';

function withDamagedProfile(png) {
  const body = Buffer.concat([Buffer.from('iCCPbroken\0\0'), deflateSync(Buffer.alloc(400, 7))]);
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(body.length - 4);
  body.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return Buffer.concat([png.subarray(0, 33), chunk, png.subarray(33)]);
}

async function soundExports() {
  const clean = await chipDesign();
  return {
    'one@1x.png': await chipDesign({ scale: 1 }),
    'three@3x.png': await chipDesign({ scale: 3 }),
    'four@4x.png': await chipDesign({ scale: 4 }),
    'half@1.5x.png': await chipDesign({ scale: 1.5 }),
    'fixed-width.png': await sharp(await chipDesign({ scale: 4 }))
      .resize(205)
      .toBuffer(),
    'by-density.png': await sharp(clean).withDensity(144).toBuffer(),
    'opaque@2x.png': await sharp(clean).flatten({ background: '#fff' }).toBuffer(),
    'palette@2x.png': await sharp(clean).png({ palette: true, dither: 0 }).toBuffer(),
    'deep@2x.png': await sharp(clean).toColourspace('rgb16').toBuffer(),
    'interlaced@2x.png': await sharp(clean).png({ progressive: true }).toBuffer(),
    'p3@2x.png': await sharp(clean).withIccProfile('p3').toBuffer(),
    'deep-p3@2x.png': await sharp(clean).withIccProfile('p3').toColourspace('rgb16').toBuffer(),
    'damaged-profile@2x.png': withDamagedProfile(clean),
    'one-pixel-more@2x.png': await sharp(clean).extend({ left: 1, background: '#0000' }).toBuffer(),
  };
}

async function runWith(files, knobs = {}) {
  const site = Object.assign(await serveFixtures(), { knobs });
  const rungs = Object.keys(files).map((name) => ({
    id: name.replace(/[@.].*/, ''),
    story: 'gate--tunable',
    ref: `design-ref/${name}`,
  }));
  const project = makeProject(
    { rungs },
    Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`design-ref/${name}`, bytes])),
  );
  await project.cli('run', '--url', site.url, 'gate--tunable').finally(site.close);
  return project.verdict().rungs;
}

test('exports as they come give the verdict of a clean one', async () => {
  const files = await soundExports();
  const faithful = await runWith(files);
  expect(faithful.filter(({ pass }) => !pass).map(({ id, reason, notes }) => [id, reason, notes])).toEqual([]);
  expect(
    faithful.filter(({ unchecked }) => unchecked?.some(({ what }) => what === 'its size')).map(({ id }) => id),
  ).toEqual(['fixed-width']);
  expect((await runWith(files, { mark: '#115e59' })).map(({ status }) => status)).toEqual(
    Object.keys(files).map(() => 'fail'),
  );
});

test('an export that holds a shadow is matched with the drawn extent', async () => {
  const shapes =
    '<filter id="blur" x="-1" y="-1" width="3" height="3" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="4"/></filter><rect x="8" y="8" width="120" height="48" rx="12" opacity=".25" filter="url(#blur)"/><rect x="8" y="4" width="120" height="48" rx="12" fill="#0f766e"/><circle cx="32" cy="28" r="8" fill="#fff"/>';
  const png = await sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="272" height="128" viewBox="0 0 136 64">${shapes}</svg>`,
    ),
  )
    .png()
    .toBuffer();
  expect(await runWith({ 'raised@2x.png': png }, { style: { boxShadow: '0 4px 8px #00000040' } })).toMatchObject([
    { pass: true, capture: { crop: 'extent' } },
  ]);
});

test('what is not a usable PNG is named for what it is', async () => {
  const clean = await chipDesign();
  const huge = Buffer.from(clean).fill(Buffer.from([0, 0, 0x80, 0]), 16, 24);
  const rungs = await runWith({
    'cut.png': clean.subarray(0, clean.length >> 1),
    'huge.png': huge,
    'jpeg.png': await sharp(clean).jpeg().toBuffer(),
    'lfs.png': 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n',
    'pdf.png': '%PDF-1.7',
    'svg.png': '<svg xmlns="http://www.w3.org/2000/svg"/>',
  });
  expect(rungs.map(({ status, reason }) => `${status} ${reason}`)).toEqual(
    [/damaged PNG/, /100 megapixels/, /is a JPEG/, /git lfs pull/, /is a PDF/, /is an SVG/].map((cause) =>
      expect.stringMatching(new RegExp(`^error .*${cause.source}`)),
    ),
  );
});
