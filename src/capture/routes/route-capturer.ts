import { rulesInPage } from '../../invariants/check';
import { levelsFor } from '../../invariants/levels';
import type { Config } from '../../model/config';
import type { Action, RungOptions } from '../../model/parameters';
import { DEFAULT_VIEWPORT, type Rung } from '../../model/rung';
import type { Finding } from '../../model/verdict';
import type { Measurement } from '../../page/measure';
import { problemOf } from '../../wording/errors/run';
import { withoutSecrets } from '../../wording/secrets';
import type { BrowserHost } from '../browser/launch';
import { capturePage, incidentFindings } from '../capture-page';
import { asRenderFault, atRightScale, type Capture, type Capturer, type Rescale } from '../capturer';
import type { CaptureOptions } from '../options';
import { densityOf, type CaptureTarget } from '../target';
import { despiteReloads } from '../timeouts';
import type { AppSession } from './app-session';

export const REFLOW = 'reflow';

export interface RoutePlan extends Pick<RungOptions, 'mask' | 'crop' | 'unroll' | 'now'> {
  rung: Rung;
  url: URL;
  readySelector?: string;
  actions: Action[];
  signedIn: boolean;
  inspect?: CaptureOptions['inspect'];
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

/** A route's page is closed after its capture, and the words of its elements are stored. */
const withoutPage = (capture: Capture): Capture =>
  withoutSecrets(capture.fatal ? capture : { ...capture, live: undefined });

export function routeCapturer(browsers: BrowserHost, app: AppSession, config: Config, plan: RoutePlan): Capturer {
  const { rung, readySelector, crop, unroll } = plan;
  const { timeout, strict } = config;
  const options: CaptureOptions = {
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
    rules: rulesInPage(levelsFor(config, rung)),
    fullPage: true,
    fragile: true,
    detail: true,
    afterActions: app.signsIn(plan) ? (tab) => tab.call('conceal', app.secrets) : undefined,
    inspect: rung.mode === REFLOW ? (measured) => reflowFindings(measured, strict) : plan.inspect,
  };
  const attempt = (target: CaptureTarget): Promise<Capture | Rescale> => {
    const screen = {
      viewport: rung.viewport ?? DEFAULT_VIEWPORT,
      density: densityOf(target),
      colorScheme: rung.colorScheme === 'dark' ? 'dark' : 'light',
    } as const;
    return app.visit(
      { ...plan, screen, target },
      (tab) => capturePage(tab, options, target),
      (error, tab) => ({
        fatal: problemOf(asRenderFault(error, tab)),
        findings: incidentFindings(tab.traffic.takeIncidents(), false),
      }),
    );
  };
  return {
    system: async () => (await browsers.any()).system,
    capture: async (target) =>
      withoutPage(await atRightScale<Capture>(target, (next) => despiteReloads(() => attempt(next)))),
  };
}
