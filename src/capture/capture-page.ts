import { decode, encode } from '../image/png';
import type { Incident } from '../model/capture';
import { fromHex } from '../model/colour';
import { boxOf, move, overlaps, scaleBox } from '../model/geometry';
import type { Finding } from '../model/verdict';
import { fatalIncident } from '../wording/errors/capture';
import { problemOf } from '../wording/errors/run';
import type { Tab } from './browser/tab';
import type { Capture, Rescale, SoundCapture } from './capturer';
import { frame, ruleFor } from './frame';
import type { CaptureOptions } from './options';
import { shotScaleFor } from './scale';
import { screenshotPage, type PageShot } from './screenshot';
import { appendScrollContent, unrollFindings } from './scroll-content';
import { isForExport, scaleOf, type CaptureTarget } from './target';
import { unlessFrozen } from './timeouts';
import { unroll } from './unroll';

async function cropAndDescribe(
  tab: Tab,
  options: CaptureOptions,
  { measured, target, area, screenshot, width }: PageShot,
): Promise<SoundCapture> {
  const backdrop = measured.subject?.backdrop ?? measured.background;
  const view = {
    pixels: await decode(screenshot),
    origin: area,
    scale: shotScaleFor(scaleOf(target)),
    padding: fromHex(backdrop),
  };
  const framed = await frame(view, ruleFor(target, measured, options), target, measured);
  const { origin, framing, misfit } = framed;
  const shown = move(scaleBox(boxOf(framed.pixels), 1 / framing.scale), origin.x, origin.y);

  const findings: Finding[] = [];
  if (target.design?.scaleFrom === 'size')
    findings.push({
      rule: 'size-unchecked',
      severity: 'warn',
      text: `the export's scale (${Number(framing.scale.toFixed(3))}) was guessed from its size, so a UI of the wrong size could pass. Put the scale in its name, as in name@2x.png.`,
    });
  findings.push(...((await options.inspect?.(measured, tab)) ?? []));
  // Last, because a page may not return to what it was once it has been scrolled.
  const contents = await unroll(tab, options, measured.scrollers);
  const { pixels, elements, sheets } = await appendScrollContent(framed, contents, view.padding, measured.elements);
  return {
    png: await encode(pixels),
    pixels,
    observed: { view, violations: measured.violations, textSamples: measured.textSamples },
    facts: {
      framing: { ...framing, width, forExport: isForExport(target) || undefined },
      origin,
      backdrop,
      misfit,
      findings: [...findings, ...unrollFindings(contents)],
      anchor: measured.anchor,
      system: tab.renderer.system,
      browser: tab.renderer.version,
      background: measured.background,
      fillsScreen: shown.width >= measured.viewport.width && shown.height >= measured.viewport.height,
      masks: measured.masks,
      lines: measured.lines.filter(({ box }) => overlaps(box, shown)),
      fallbackFonts: measured.fallbackFonts,
      sheets,
      elements,
    },
  };
}

export function incidentFindings(incidents: Incident[], fragile: boolean): Finding[] {
  return incidents
    .slice(0, 20)
    .map(({ rule, text }) => ({ rule, text, severity: fragile && rule !== 'open-request' ? 'error' : 'warn' }));
}

/** From a rendered page to its one image. */
export async function capturePage(
  tab: Tab,
  options: CaptureOptions,
  target: CaptureTarget,
): Promise<Capture | Rescale> {
  const allowance = options.timeout * (3 + 2 * options.actions.length);
  const taken = await unlessFrozen(allowance, screenshotPage(tab, options, target));
  if ('rescale' in taken) return taken;
  const shot = await cropAndDescribe(tab, options, taken);

  const incidents = [...(options.inherited ?? []), ...tab.traffic.takeIncidents()];
  const findings = [...incidentFindings(incidents, options.fragile), ...shot.facts.findings];
  const [fatal] = incidents.flatMap(({ rule, text }) =>
    options.fragile && rule !== 'open-request' ? [fatalIncident(rule, text)] : [],
  );
  return fatal ? { fatal: problemOf(fatal), png: shot.png, findings } : { ...shot, facts: { ...shot.facts, findings } };
}
