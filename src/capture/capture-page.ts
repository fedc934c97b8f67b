import { encode } from '../image/png';
import type { Framing, Incident, Screenshot } from '../model/capture';
import type { Finding, Unchecked } from '../model/verdict';
import { digest } from '../project/names';
import { fatalIncident } from '../wording/errors/capture';
import { problemOf } from '../wording/errors/run';
import type { Arrangement } from './arrange';
import type { Tab } from './browser/tab';
import type { Capture, LivePage, Rescale, SoundCapture } from './capturer';
import { withCascade } from './cascade';
import { cropShot, type Cropped } from './crop-shot';
import type { CaptureOptions } from './options';
import { measurePage, retake, screenshotPage, type PageShot, type Prepared } from './screenshot';
import { appendScrollContent, leftUnrolled } from './scroll-content';
import { settle } from './settle';
import { scaleOf, type CaptureTarget } from './target';
import { unlessFrozen } from './timeouts';
import { unroll } from './unroll';
import { unrollIframes } from './unroll-iframes';

/** What had to be assumed to frame a story as its export shows it. */
function assumedIn({ design }: CaptureTarget, { scale, canvas }: Framing): Unchecked[] {
  const guessed = `the export's scale, ${Number(scale.toFixed(3))}, was guessed from it; put the scale in its name, as in name@2x.png`;
  return [
    design?.scaleFrom === 'size' && { what: 'its size', why: guessed },
    design &&
      canvas && {
        what: 'what lies around it',
        why: `the export's ${canvas} was taken for Figma's canvas; export the component alone`,
      },
  ].filter((one) => !!one);
}

const openPicker = (element: string): Unchecked => ({
  what: `the open list of ${element}`,
  why: 'the browser draws it outside the page',
});

const scrollbarFinding = (element: string): Finding => ({
  rule: 'not-captured',
  severity: 'warn',
  text: `${element} scrolls, and scrollbars are not captured on macOS, where they fade`,
});

function livePage(tab: Tab, options: CaptureOptions, arrangement: Arrangement): LivePage {
  const bounded = <Result>(work: Promise<Result>): Promise<Result> => unlessFrozen(options.timeout * 2, work);
  const quick = { ...options, rules: [], detail: true, contents: false, inspect: undefined };
  const captureWith: LivePage['captureWith'] = async (overrides) => {
    await tab.call('tryStyles', overrides);
    await settle(tab, options);
    return cropWhole(tab, quick, await retake(tab, quick, arrangement));
  };
  const captureAsBaseline = async (): Promise<Screenshot> => {
    const { target, component, width, room, canvas } = arrangement;
    const framing = { rule: 'paint', scale: scaleOf(target), forExport: true } as const;
    await tab.call('tryStyles', []);
    await settle(tab, options);
    const shot = await bounded(retake(tab, quick, { component, width, room, canvas, target: { framing } }));
    const { pixels, facts } = await cropWhole(tab, quick, shot);
    return { png: await encode(pixels), facts };
  };
  return {
    captureAsBaseline,
    captureWith: (overrides) => bounded(captureWith(overrides)),
    paintedWith: (kept, trials) => bounded(tab.call('tryStyles', kept).then(() => tab.call('paintedUnder', trials))),
    tokensBehind: (questions) => bounded(tab.call('tryStyles', []).then(() => tab.call('tokensBehind', questions))),
    valuesOf: (overrides) => bounded(tab.call('tryStyles', []).then(() => tab.call('valuesOf', overrides))),
    traceEdits: (edits, questions) => bounded(tab.call('traceEdits', { edits, questions })),
    followTokens: (questions) => bounded(tab.call('tryStyles', []).then(() => tab.call('followTokens', questions))),
    withCascade: (work) => bounded(withCascade(tab, work)),
    families: () => bounded(tab.call('pageFamilies')),
    fingerprint: () => bounded(tab.call('readMarkupAndRules')).then((text) => text && digest(text)),
  };
}

/** The cropped image, with what scrolls inside it. */
async function cropWhole(tab: Tab, options: CaptureOptions, shot: PageShot): Promise<Cropped> {
  const { measured, arrangement } = shot;
  const cropped = await cropShot(tab, options, shot);
  const { view, facts } = cropped;
  const findings = [
    ...(tab.renderer.system === 'darwin' ? measured.scrolling.slice(0, 1).map(scrollbarFinding) : []),
    ...((await options.inspect?.(measured, tab)) ?? []),
  ];
  // Last, because a page may not return to what it was once it has been scrolled.
  const contents = [
    ...(await unrollIframes(tab, options, measured)),
    ...(await unroll(tab, options, measured.scrollers)),
  ];
  const { pixels, elements, sheets } = await appendScrollContent(
    { pixels: cropped.pixels, origin: facts.origin, scale: facts.framing.scale },
    contents,
    view.padding,
    measured.elements,
  );
  const unchecked = [
    ...assumedIn(arrangement.target, facts.framing),
    ...measured.openPickers.map(openPicker),
    ...(shot.unchecked ?? []),
    ...leftUnrolled(contents),
  ];
  return { ...cropped, pixels, facts: { ...facts, findings, unchecked, sheets, elements } };
}

async function finishCapture(tab: Tab, options: CaptureOptions, shot: PageShot): Promise<SoundCapture> {
  const { view, ...cropped } = await cropWhole(tab, options, shot);
  const { violations, textSamples } = shot.measured;
  return {
    ...cropped,
    png: await encode(cropped.pixels),
    observed: { view, violations, textSamples },
    live: livePage(tab, options, shot.arrangement),
  };
}

const canBeFatal = (rule: Incident['rule']): rule is 'console-error' | 'failed-request' =>
  rule === 'console-error' || rule === 'failed-request';

export function incidentFindings(incidents: Incident[], fragile: boolean): Finding[] {
  return incidents
    .slice(0, 20)
    .map((incident) => ({ ...incident, severity: fragile && canBeFatal(incident.rule) ? 'error' : 'warn' }));
}

/** From a rendered page to its one image. */
export async function capturePage(
  tab: Tab,
  options: CaptureOptions,
  target: CaptureTarget,
  prepared?: Prepared,
): Promise<Capture | Rescale> {
  const taken = await screenshotPage(tab, options, target, prepared ?? (await measurePage(tab, options, target)));
  if ('rescale' in taken) return taken;
  const shot = await finishCapture(tab, options, taken);

  const all = [...(options.inherited ?? []), ...tab.traffic.takeIncidents()];
  const incidents = [...new Map(all.map((incident) => [incident.text, incident])).values()];
  const findings = [...incidentFindings(incidents, options.fragile), ...shot.facts.findings];
  const [fatal] = incidents.flatMap(({ rule, text }) =>
    options.fragile && canBeFatal(rule) ? [fatalIncident(rule, text)] : [],
  );
  return fatal ? { fatal: problemOf(fatal), png: shot.png, findings } : { ...shot, facts: { ...shot.facts, findings } };
}
