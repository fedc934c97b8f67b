import type { BrowserHost } from '../../browser/launch';
import { scaleOf, type Aim } from '../../capture/aim';
import { blame, untilTaken, type Camera } from '../../capture/camera';
import type { Direction } from '../../capture/direction';
import { WrongDensity } from '../../capture/expose';
import { incidentFindings, photograph } from '../../capture/photograph';
import { densityFor } from '../../capture/scale';
import { levelsFor } from '../../explain/levels';
import type { Capture } from '../../model/capture';
import type { Config } from '../../model/config';
import { problemOf } from '../../model/errors';
import type { Action, RungOptions } from '../../model/parameters';
import { DEFAULT_VIEWPORT, type Rung } from '../../model/rung';
import type { Finding } from '../../model/verdict';
import type { Measurement } from '../../page/measure';
import type { Visitor } from './visitor';

export const REFLOW = 'reflow';

export interface RoutePlan extends Pick<RungOptions, 'mask' | 'crop' | 'unroll' | 'now'> {
  rung: Rung;
  url: URL;
  readySelector?: string;
  actions: Action[];
  signedIn: boolean;
  inspect?: Direction['inspect'];
}

function reflowFindings({ page, viewport }: Measurement, strict: boolean): Finding[] {
  if (page.width <= viewport.width) return [];
  return [
    {
      rule: 'reflow',
      severity: strict ? 'error' : 'warn',
      text: `the page is ${page.width} px wide in a viewport of ${viewport.width} px, so it scrolls sideways`,
    },
  ];
}

function redacted(capture: Capture, redact: (text: string) => string): Capture {
  const clean = <Item extends { text?: string }>(item: Item): Item =>
    item.text ? { ...item, text: redact(item.text) } : item;
  if (capture.fatal) return { ...capture, fatal: clean(capture.fatal), findings: capture.findings.map(clean) };
  const { findings, elements } = capture.facts;
  return { ...capture, facts: { ...capture.facts, findings: findings.map(clean), elements: elements?.map(clean) } };
}

export function routeCamera(browsers: BrowserHost, visitor: Visitor, config: Config, plan: RoutePlan): Camera {
  const { rung, readySelector, crop, unroll } = plan;
  const { timeout, strict } = config;
  const direction: Direction = {
    timeout,
    strict,
    crop,
    unroll,
    delay: 0,
    actions: [
      ...(readySelector ? [{ type: 'wait-for-selector', selector: readySelector } as const] : []),
      ...plan.actions,
    ],
    mask: [plan.mask ?? []].flat(),
    levels: levelsFor(config, rung),
    fullPage: true,
    fragile: true,
    detail: true,
    inspect: rung.mode === REFLOW ? (measured) => reflowFindings(measured, strict) : plan.inspect,
  };
  const attempt = (aim: Aim): Promise<Capture> => {
    const screen = {
      viewport: rung.viewport ?? DEFAULT_VIEWPORT,
      density: densityFor(scaleOf(aim)),
      colorScheme: rung.colorScheme === 'dark' ? 'dark' : 'light',
    } as const;
    return visitor.visit(
      { ...plan, screen },
      (tab) => photograph(tab, direction, aim),
      (error, tab) => {
        if (error instanceof WrongDensity) throw error;
        return { fatal: problemOf(blame(error, tab)), findings: incidentFindings(tab, { fragile: false }) };
      },
    );
  };
  return {
    system: async () => (await browsers.get()).system,
    shoot: async (aim) => redacted(await untilTaken(aim, attempt), (text) => visitor.redact(text)),
  };
}
