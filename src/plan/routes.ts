import pLimit from 'p-limit';
import type { BrowserHost } from '../capture/browser/launch';
import type { Capturable } from '../capture/service';
import { AppSession } from '../capture/routes/app-session';
import { REFLOW, routeCapturer, type RoutePlan } from '../capture/routes/route-capturer';
import type { Config, DeclaredRung, Routes } from '../model/config';
import { bareRung, DEFAULT_VIEWPORT, planFrom, rungId } from '../model/rung';
import { noBaseUrl } from '../wording/errors/routes';
import { problemOf } from '../wording/errors/run';
import type { Unit } from './unit';
import { checkRefNames, refFor } from './variants';

/** WCAG's reflow width: a 1280 px window at 400% zoom. */
const REFLOW_VIEWPORT = { width: 320, height: 720 };

/** `path` lies under the base URL's own path. */
export const urlOn = (baseUrl: string, path: string): URL => new URL(baseUrl.replace(/\/+$/, '') + path);

function planCase({ baseUrl, viewports }: Routes, route: Routes['cases'][number]): RoutePlan[] {
  const screens = Object.entries({ ...viewports, [REFLOW]: REFLOW_VIEWPORT });
  const variants = route.states.flatMap((state, stateIndex) =>
    screens.map(([mode, viewport], index) => ({
      ...state,
      mode,
      viewport,
      state: state.id,
      firstMode: index === 0,
      resting: stateIndex === 0,
    })),
  );
  checkRefNames(route.ref, variants);
  return variants.map((variant) => {
    const { mode, state, viewport, colorScheme, theme, actions } = variant;
    const rung = {
      ...bareRung(rungId(route.id, state, mode), 'route'),
      ...planFrom(route, refFor(route.ref, variant)),
      base: route.id,
      mode,
      state,
      viewport,
      colorScheme,
      theme,
      files: route.files,
    };
    return { ...route, rung, actions, url: urlOn(baseUrl, route.path), signedIn: !route.signedOut };
  });
}

function planUrl(declared: DeclaredRung, address: string, routes: Routes | undefined): RoutePlan[] {
  if (address.startsWith('/') && !routes) throw noBaseUrl(declared.id);
  const variant = { firstMode: true, resting: true };
  checkRefNames(declared.ref, [variant]);
  const rung = {
    ...bareRung(declared.id, 'route'),
    ...planFrom(declared, refFor(declared.ref, variant)),
    viewport: DEFAULT_VIEWPORT,
    files: declared.files,
  };
  return [
    {
      ...declared,
      rung,
      actions: [],
      signedIn: true,
      url: routes && address.startsWith('/') ? urlOn(routes.baseUrl, address) : new URL(address),
    },
  ];
}

export function routeUnits(browsers: BrowserHost, config: Config): Unit[] {
  const { routes } = config;
  const app = new AppSession(browsers, config);
  // One at a time: an app's state, such as a user's theme, may live on its server.
  const inTurn = pLimit(1);
  const unit = ({ id, files }: { id: string; files?: string[] }, plan: () => RoutePlan[]): Unit => {
    const planned = (): Capturable[] => {
      try {
        return plan().map((one) => ({ rung: one.rung, capturer: routeCapturer(browsers, app, config, one) }));
      } catch (error) {
        return [{ rung: bareRung(id, 'route'), problem: problemOf(error) }];
      }
    };
    return { base: id, source: 'route', story: null, files, visit: (use) => inTurn(() => use(planned())) };
  };
  const signedOutFirst = routes?.cases.toSorted((a, b) => Number(!!b.signedOut) - Number(!!a.signedOut)) ?? [];
  return [
    ...signedOutFirst.flatMap((route) => (routes ? [unit(route, () => planCase(routes, route))] : [])),
    ...config.rungs.flatMap(({ url, ...declared }) =>
      url ? [unit(declared, () => planUrl(declared, url, routes))] : [],
    ),
  ];
}
