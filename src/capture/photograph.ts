import type { Tab } from '../browser/tab';
import { lowContrast } from '../explain/contrast';
import { findingsFrom } from '../explain/levels';
import { decode, encode } from '../image/png';
import type { Capture, Shot } from '../model/capture';
import { fromHex } from '../model/colour';
import { boxOf, move, overlaps, scaleBox } from '../model/geometry';
import type { Finding } from '../model/verdict';
import { isForExport, scaleOf, type Aim } from './aim';
import type { Direction } from './direction';
import { expose, type Exposure } from './expose';
import { unlessFrozen } from './fault';
import { frame, ruleFor } from './frame';
import { shotScaleFor } from './scale';
import { appendSheets, unrollFindings } from './sheets';
import { unroll } from './unroll';

async function develop(
  tab: Tab,
  direction: Direction,
  { measured, aim, area, screenshot, width }: Exposure,
): Promise<Shot> {
  const backdrop = measured.subject?.backdrop ?? measured.background;
  const view = {
    pixels: await decode(screenshot),
    origin: area,
    scale: shotScaleFor(scaleOf(aim)),
    padding: fromHex(backdrop),
  };
  const framed = await frame(view, ruleFor(aim, measured, direction), aim, measured);
  const { origin, framing, misfit } = framed;
  const shown = move(scaleBox(boxOf(framed.pixels), 1 / framing.scale), origin.x, origin.y);

  const findings = findingsFrom(
    [...lowContrast(view, measured.textSamples, direction.strict), ...measured.violations],
    direction.levels,
  );
  if (aim.target?.scaleFrom === 'size')
    findings.push({
      rule: 'size-unchecked',
      severity: 'warn',
      text: `the export's scale (${Number(framing.scale.toFixed(3))}) was guessed from its size, so a UI of the wrong size could pass. Put the scale in its name, as in name@2x.png.`,
    });
  findings.push(...((await direction.inspect?.(measured, tab)) ?? []));
  // Last, because a page may not return to what it was once it has been scrolled.
  const rolls = await unroll(tab, direction, measured.scrollers);
  const { pixels, elements, sheets } = await appendSheets(framed, rolls, view.padding, measured.elements);
  return {
    png: await encode(pixels),
    pixels,
    facts: {
      framing: { ...framing, width, forExport: isForExport(aim) || undefined },
      origin,
      backdrop,
      misfit,
      findings: [...findings, ...unrollFindings(rolls)],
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

export function incidentFindings(
  tab: Tab,
  { inherited = [], fragile }: Pick<Direction, 'inherited' | 'fragile'>,
): Finding[] {
  return [...inherited, ...tab.traffic.takeIncidents()]
    .slice(0, 20)
    .map(({ rule, text }) => ({ rule, text, severity: fragile && rule !== 'open-request' ? 'error' : 'warn' }));
}

/** From a rendered page to its one image. */
export async function photograph(tab: Tab, direction: Direction, aim: Aim): Promise<Capture> {
  const allowance = direction.timeout * (3 + 2 * direction.actions.length);
  const shot = await develop(tab, direction, await unlessFrozen(allowance, expose(tab, direction, aim)));

  const incidents = incidentFindings(tab, direction);
  const findings = [...incidents, ...shot.facts.findings];
  const fatal = incidents.find(({ severity }) => severity === 'error');
  return fatal
    ? { fatal: { code: fatal.rule, text: `${fatal.text}. Fix it in the UI.` }, png: shot.png, findings }
    : { ...shot, facts: { ...shot.facts, findings } };
}
