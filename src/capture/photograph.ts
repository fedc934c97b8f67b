import type { Tab } from '../browser/tab';
import type { Incident } from '../browser/traffic';
import { lowContrast } from '../explain/contrast';
import { findingsFrom, type Levels } from '../explain/levels';
import { checkPixelLimit, decode, encode } from '../image/png';
import type { Capture, Shot } from '../model/capture';
import { fromHex } from '../model/colour';
import { GateError } from '../model/errors';
import { move, overlaps, scaleBox, boxOf, type Box } from '../model/geometry';
import type { InvariantRule } from '../model/parameters';
import type { Finding } from '../model/verdict';
import type { Measurement } from '../page/measure';
import { act, type Input } from './actions';
import { scaleOf, type Aim } from './aim';
import { Hang, RenderFault, within } from './fault';
import { areaFor, boxesOf, frame, ruleFor } from './frame';
import { densityFor, fits, guessScale, shotScaleFor } from './scale';
import { scrollThrough, settle, unsettled, type Patience } from './settle';

/** How one rung is to be captured, once its page has rendered. */
export interface Direction extends Patience {
  actions: Input[];
  mask: string[];
  crop?: string;
  width?: number;
  fullPage?: boolean;
  levels: Levels;
  strict: boolean;
  /** A console error or a failed asset makes the render invalid. */
  fragile: boolean;
  /** Also read what the critic needs. */
  detail: boolean;
  /** Incidents from before the rung began, which hold for it too. */
  inherited?: Incident[];
  /** Findings of the source's own. */
  inspect?(measured: Measurement, tab: Tab): Finding[] | Promise<Finding[]>;
}

/** The export's scale has only now been found, and the page must be rendered for it. */
export class WrongDensity extends Error {
  constructor(readonly aim: Aim) {
    super('the page was rendered at another scale than its export');
  }
}

const SCREENSHOT_TIMEOUT = 60_000;

/** Returns the width that the component was laid out in, if that came from its reference. */
async function pose(tab: Tab, direction: Direction, { framing, target }: Aim): Promise<number | undefined> {
  const [invalid] = await tab.call('useSelectors', { mask: direction.mask, crop: direction.crop });
  if (invalid) throw new GateError('bad-selector', `"${invalid}" is not a CSS selector. Mend the mask or the crop.`);
  let { scrolls } = await settle(tab, direction);

  const design =
    target?.scale && target.scaleFrom !== 'size' ? scaleBox(boxOf(target.size), 1 / target.scale) : undefined;
  const width =
    direction.width ?? (direction.fullPage || direction.crop ? undefined : (framing?.width ?? design?.width));
  const laidOut = width && (await tab.call('layOutAt', { width, height: design?.height, always: !!direction.width }));
  if (laidOut) ({ scrolls } = await settle(tab, direction));

  if (scrolls) await scrollThrough(tab, direction);
  await act(tab, direction.actions, direction);
  return laidOut && !direction.width ? laidOut : undefined;
}

/** Settles an export's scale by the size of what was rendered, where its name did not. */
function refineAim(aim: Aim, { subject, page }: Measurement, fullPage = false): Aim {
  const { target } = aim;
  if (!target || (target.scaleFrom && target.scaleFrom !== 'metadata')) return aim;
  const sizes: Box[] = subject ? boxesOf(subject).map(({ box }) => box) : fullPage ? [page] : [];
  if (sizes.some((size) => target.scale && fits(size, target.size, target.scale))) return aim;
  const scale = guessScale(sizes, target.size);
  if (!scale) return aim;
  const refined: Aim = { target: { ...target, scale, scaleFrom: 'size' } };
  if (densityFor(scale) !== densityFor(scaleOf(aim))) throw new WrongDensity(refined);
  return refined;
}

interface Exposure {
  measured: Measurement;
  aim: Aim;
  area: Box;
  screenshot: Buffer;
}

/** Takes the screenshot, and takes it again if the page moved meanwhile in a way that settling could not foresee. */
async function expose(tab: Tab, direction: Direction, firstAim: Aim): Promise<Exposure> {
  const { mask, crop, strict, detail, levels, timeout } = direction;
  const rules = (Object.keys(levels) as InvariantRule[]).filter(
    (rule) => levels[rule] !== 'off' && rule !== 'fake-theme',
  );
  const component =
    !direction.fullPage && (!!firstAim.target || !['paint', undefined].includes(firstAim.framing?.rule));
  for (const deadline = performance.now() + timeout; ;) {
    const measured = await tab.call('measure', { mask, crop, strict, detail, rules, component });
    if (crop && !measured.subject)
      throw new RenderFault('crop-missing', `nothing visible matches the crop "${crop}". Mend the UI or the selector.`);
    const aim = refineAim(firstAim, measured, direction.fullPage);
    const area = areaFor(ruleFor(aim, measured, direction), measured);
    const scale = shotScaleFor(scaleOf(aim));
    checkPixelLimit(scaleBox(area, scale), 'the capture', 'Use "crop", or split the story.');

    const screenshot = await tab.screenshot(area, measured.viewport, scale);
    const { changes, fatal, lastChange } = await tab.call('status');
    if (fatal) throw new RenderFault(fatal.code, fatal.text);
    if (changes === measured.changes) return { measured, aim, area, screenshot };
    if (performance.now() > deadline) throw unsettled(timeout, [`${lastChange} kept changing`]);
    await settle(tab, direction);
  }
}

async function develop(
  tab: Tab,
  direction: Direction,
  { measured, aim, area, screenshot }: Exposure,
  width: number | undefined,
): Promise<Shot> {
  const backdrop = measured.subject?.backdrop ?? measured.background;
  const view = {
    pixels: await decode(screenshot),
    origin: area,
    scale: shotScaleFor(scaleOf(aim)),
    padding: fromHex(backdrop),
  };
  const { pixels, origin, framing, misfit } = await frame(view, ruleFor(aim, measured, direction), aim, measured);
  const shown = move(scaleBox(boxOf(pixels), 1 / framing.scale), origin.x, origin.y);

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
  return {
    png: await encode(pixels),
    facts: {
      framing: { ...framing, width },
      origin,
      backdrop,
      misfit,
      findings,
      anchor: measured.anchor,
      system: tab.renderer.system,
      browser: tab.renderer.version,
      background: measured.background,
      fillsScreen: shown.width >= measured.viewport.width && shown.height >= measured.viewport.height,
      masks: measured.masks,
      lines: measured.lines.filter(({ box }) => overlaps(box, shown)),
      fallbackFonts: measured.fallbackFonts,
      elements: measured.elements,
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
  const work = async (): Promise<[Exposure, number | undefined]> => {
    const width = await pose(tab, direction, aim);
    return [await expose(tab, direction, aim), width];
  };
  // Each stage bounds its own waits; this is for a page that freezes between them.
  const limit = direction.timeout * (3 + 2 * direction.actions.length) + SCREENSHOT_TIMEOUT;
  const shot = await develop(
    tab,
    direction,
    ...(await within(
      limit,
      work(),
      () => new Hang('hung', 'the page stopped responding during its capture. Look for an endless loop in the UI.'),
    )),
  );

  const incidents = incidentFindings(tab, direction);
  const findings = [...incidents, ...shot.facts.findings];
  const fatal = incidents.find(({ severity }) => severity === 'error');
  return fatal
    ? { fatal: { code: fatal.rule, text: `${fatal.text}. Fix it in the UI.` }, png: shot.png, findings }
    : { ...shot, facts: { ...shot.facts, findings } };
}
