import { existsSync, readFileSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { RungResult, Verdict } from '../model/verdict';
import { discard, store, storeJson } from '../project/bounds';
import { isDirty } from '../project/git';
import { fileNameOf } from '../project/names';
import type { Project } from '../project/project';
import { escapeMarkdown } from '../wording/escape';

function findingsLine({ id, status, reason, findings, notes }: RungResult): string {
  const said = [
    reason,
    ...findings.map(({ rule, text }) => `${rule}: ${text}`),
    ...notes.map(({ text }) => text),
  ].filter(Boolean);
  const review = notes.some(({ by }) => by === 'person') ? 'reviewed' : 'not reviewed';
  return `- **${escapeMarkdown(id)}** (${status}, ${review}): ${said.length ? escapeMarkdown(said.join('; ')) : 'clean'}`;
}

/** Rewrites the evidence folder from the verdict's routes. It is built beside the old one, and swapped in when whole. */
export function replaceEvidence(project: Project, { rungs, head, generatedAt }: Verdict): void {
  const folder = join(project.output, 'evidence');
  const [next, old] = [`${folder}.next`, `${folder}.old`];
  discard(project, next);

  const routes = rungs.filter(({ source }) => source === 'route');
  const { version: playwright } = createRequire(import.meta.url)('playwright/package.json') as { version: string };
  const dirty = isDirty(project.root);
  const shots = routes.map(({ id, base, state, mode, viewport, colorScheme = 'light', capture, images, status }) => {
    const source = images.candidate && join(project.output, images.candidate);
    if (!source || !existsSync(source)) return { id, file: null, bytes: 0, status };
    const [png, file] = [readFileSync(source), `${fileNameOf(id)}.png`];
    store(project, join(next, file), png);
    const metadata = {
      version: 1,
      case: base,
      state,
      viewport: { name: mode, ...viewport },
      colorScheme,
      playwright,
      browser: capture?.browser,
      commit: head,
      dirty,
      fullPage: !capture || capture.crop === 'page',
    };
    storeJson(project, join(next, `${fileNameOf(id)}.meta.json`), metadata);
    return { id, file, bytes: png.length, status };
  });
  storeJson(project, join(next, 'MANIFEST.json'), { version: 1, generatedAt, shots });
  store(project, join(next, 'FINDINGS.md'), `# Findings\n\n${routes.map(findingsLine).join('\n')}\n`);

  discard(project, old);
  if (existsSync(folder)) renameSync(folder, old);
  renameSync(next, folder);
  discard(project, old);
}
