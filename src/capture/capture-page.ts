import { encode } from '../image/png';
import type { Framing, Incident } from '../model/capture';
import type { Finding } from '../model/verdict';
import { fatalIncident } from '../wording/errors/capture';
import { problemOf } from '../wording/errors/run';
import type { Arrangement } from './arrange';
import type { Tab } from './browser/tab';
import type { Capture, LivePage, Rescale, SoundCapture } from './capturer';
import { withCascade } from './cascade';
import { cropShot, type Cropped } from './crop-shot';
import type { CaptureOptions } from './options';
import { measurePage, retake, screenshotPage, type PageShot, type Prepared } from './screenshot';
import { appendScrollContent, unrollFindings } from './scroll-content';
import { settle } from './settle';
import type { CaptureTarget } from './target';
import { unlessFrozen } from './timeouts';
import { unroll } from './unroll';
import { unrollIframes } from './unroll-iframes';

function framingFindings({ design }: CaptureTarget, { scale, canvas }: Framing): Finding[] {
  const texts = {
    'size-unchecked':
      design?.scaleFrom === 'size' &&
      `the export's scale (${Number(scale.toFixed(3))}) was guessed from its size, so a UI of the wrong size could pass. Put the scale in its name, as in name@2x.png.`,
    'canvas-unchecked':
      design &&
      canvas &&
      `the export shows ${canvas} around the component, and the story does not. It was taken for Figma's canvas. Export the component alone to be sure.`,
  };
  return Object.entries(texts).flatMap(([rule, text]) => (text ? [{ rule, severity: 'warn', text }] : []));
}

const pickerFinding = (element: string): Finding => ({
  rule: 'not-captured',
  severity: 'warn',
  text: `${element} is open, and the browser draws its list or picker outside the page, so that is not in the image`,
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
  return {
    captureWith: (overrides) => bounded(captureWith(overrides)),
    paintedWith: (kept, trials) => bounded(tab.call('tryStyles', kept).then(() => tab.call('paintedUnder', trials))),
    tokensBehind: (questions) => bounded(tab.call('tryStyles', []).then(() => tab.call('tokensBehind', questions))),
    valuesOf: (overrides) => bounded(tab.call('tryStyles', []).then(() => tab.call('valuesOf', overrides))),
    traceEdits: (edits, questions) => bounded(tab.call('traceEdits', { edits, questions })),
    followTokens: (questions) => bounded(tab.call('followTokens', questions)),
    withCascade: (work) => bounded(withCascade(tab, work)),
    families: () => bounded(tab.call('pageFamilies')),
  };
}

/** The cropped image, with what scrolls inside it. */
async function cropWhole(tab: Tab, options: CaptureOptions, shot: PageShot): Promise<Cropped> {
  const { measured, arrangement } = shot;
  const cropped = await cropShot(tab, options, shot);
  const { view, facts } = cropped;
  const findings = [
    ...framingFindings(arrangement.target, facts.framing),
    ...measured.openPickers.map(pickerFinding),
    ...(shot.findings ?? []),
    ...(tab.renderer.system === 'darwin' ? measured.scrolling.slice(0, 1).map(scrollbarFinding) : []),
    ...((await options.inspect?.(measured, tab)) ?? []),
  ];
  // Last, because a page may not return to what it was once it has been scrolled.
  const contents = [
    ...(await unrollIframes(tab, options, measured)),
    ...(await unroll(tab, options, measured.scrollers)),
  ];
  const { pixels, elements, sheets } = await appendScrollContent(
    { pixels: cropped.pixels, origin: facts.origin },
    contents,
    view.padding,
    measured.elements,
  );
  return {
    ...cropped,
    pixels,
    facts: { ...facts, findings: [...findings, ...unrollFindings(contents)], sheets, elements },
  };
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
    .map(({ rule, text }) => ({ rule, text, severity: fragile && canBeFatal(rule) ? 'error' : 'warn' }));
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
