import * as z from 'zod';
import { LIMITS } from './limits';
import { action, actions, colorScheme, invariantLevels, isoTime, name, rungOptions, selector } from './parameters';
import { REPORTERS } from './reporters';

export const system = z.enum(['linux', 'darwin', 'win32']);
export type System = z.infer<typeof system>;

export const isLoopback = (url: string): boolean =>
  URL.canParse(url) &&
  /^https?:$/.test(new URL(url).protocol) &&
  /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(new URL(url).hostname);

const loopbackUrl = z.string().refine(isLoopback, 'expected a URL on this machine, such as http://localhost:3000');
export const appPath = z
  .string()
  .regex(/^\/(?![/\\])[^\t\r\n]*$/, 'expected a path that starts with one slash, such as /cart');
export const viewportSide = z.int().min(240).max(4096);
const files = z.array(name).optional().describe('Globs of the files that can affect it');

function isAcceptedByIntl(locale: string | undefined, timeZone?: string): boolean {
  try {
    return !!new Intl.DateTimeFormat(locale, { timeZone });
  } catch {
    return false;
  }
}

export const languageTag = name.refine((tag) => isAcceptedByIntl(tag), 'expected a language tag, such as en-US');

const statusBar = z.int().min(0).optional().describe('Pixels at the top of the screenshot to leave out');

const ios = z.strictObject({
  bundleId: name,
  device: name.optional().describe('Name or udid of the simulator. Default: the one that is booted'),
  scheme: name.optional().describe('Build this scheme with xcodebuild first'),
  project: name.optional().describe('The .xcodeproj or .xcworkspace'),
  app: name.optional().describe('A built .app to install'),
  statusBar,
});

const android = z.strictObject({
  activity: z.string().regex(/^[\w.]+\/[\w.$]+$/, 'expected package/activity, such as com.example/.GalleryActivity'),
  module: z
    .string()
    .regex(/^[\w:-]+$/)
    .optional()
    .describe('Run gradlew :<module>:installDebug first'),
  project: name.optional().describe('The folder that holds gradlew'),
  device: name.optional().describe('The serial. Default: the only device'),
  display: z.string().regex(/^\d+$/).optional().describe('The display id, on a device with several'),
  statusBar,
});

const declaredRung = rungOptions
  .extend({
    id: name,
    story: name.optional(),
    url: z.union([appPath, loopbackUrl]).optional(),
    ios: ios.optional(),
    android: android.optional(),
    readySelector: selector.optional(),
    files,
  })
  .refine(
    (rung) => [rung.story, rung.url, rung.ios, rung.android].filter(Boolean).length === 1,
    'give exactly one of story, url, ios and android',
  );

const routeState = z.strictObject({
  id: name,
  actions: actions.default([]),
  colorScheme: colorScheme.optional(),
  theme: name.optional(),
});

const routeCase = rungOptions.omit({ width: true }).extend({
  id: name,
  path: appPath,
  readySelector: selector.optional(),
  states: z
    .array(routeState)
    .min(1)
    .default([{ id: 'default', actions: [] }]),
  signedOut: z.boolean().optional().describe('Capture it before the login'),
  files,
});

const fill = z.strictObject({
  type: z.literal('fill'),
  selector,
  env: name.describe('The environment variable that holds the value'),
});

const routes = z.strictObject({
  baseUrl: loopbackUrl,
  viewports: z.record(name, z.strictObject({ width: viewportSide, height: viewportSide })).default({
    desktop: { width: 1280, height: 720 },
    tablet: { width: 768, height: 1024 },
    mobile: { width: 375, height: 812 },
  }),
  login: z
    .strictObject({
      path: appPath,
      actions: z.array(z.discriminatedUnion('type', [...action.options, fill])).max(LIMITS.actions),
      successSelector: selector,
    })
    .optional(),
  cases: z.array(routeCase).default([]),
});

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, 'expected the number 1; for a later version, upgrade storybook-addon-design-gate').optional(),
  strict: z.boolean().default(false).describe('Console errors, failed assets and most invariants fail the rung'),
  regions: z.boolean().default(true).describe('false leaves the ratio alone in charge'),
  layers: z.boolean().optional().describe("Compare with the design's layers. Default: as regions"),
  platform: system.default('linux').describe('The system that owns design-ref/baselines/<id>.png'),
  timeout: z
    .int()
    .min(100)
    .max(600_000)
    .default(10_000)
    .describe('Milliseconds for a story to render, and again to settle'),
  locale: languageTag.default('en-US'),
  timeZone: name
    .refine((zone) => isAcceptedByIntl(undefined, zone), 'expected a time zone, such as Europe/Paris')
    .default('UTC'),
  now: isoTime.default('2026-01-15T12:00:00Z').describe('The date that pages see'),
  browser: name.optional().describe('Path of a Chromium executable'),
  workers: z.int().min(1).max(64).optional().describe('Pages that capture at once'),
  network: z
    .strictObject({
      allow: z.array(
        z
          .string()
          .regex(
            /^(\*\.)?([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d+)?$/i,
            'expected a host, such as fonts.example.com or *.example.com, with no https:// and no path',
          ),
      ),
    })
    .optional()
    .describe("Refuses every host but these and the Storybook's or app's own"),
  storybookConfigDir: name.default('.storybook'),
  against: name
    .optional()
    .describe('A git ref, static build or URL to compare stories with, in place of stored baselines'),
  buildScript: z
    .string()
    .regex(/^[\w@][\w:.@/-]*$/, 'expected the name of a script in package.json, such as build-storybook')
    .optional()
    .describe('The script of package.json that builds Storybook, if `storybook build` alone does not'),
  vitest: z
    .union([
      z.boolean(),
      z.strictObject({ reporters: z.array(z.enum(REPORTERS)).optional(), requireReference: z.boolean().optional() }),
    ])
    .optional()
    .describe("Gates the story tests of Storybook's Vitest addon"),
  invariants: invariantLevels.default({}),
  vision: z
    .strictObject({ model: name, timeout: z.int().min(100).default(60_000) })
    .optional()
    .describe('Turns on the vision critic'),
  rungs: z.array(declaredRung).max(LIMITS.rungs).default([]),
  routes: routes.optional(),
});

export type Config = z.infer<typeof configSchema>;
export type DeclaredRung = z.infer<typeof declaredRung>;
export type Routes = z.infer<typeof routes>;
export type IosApp = z.infer<typeof ios>;
export type AndroidApp = z.infer<typeof android>;
