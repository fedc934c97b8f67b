import { native } from '../native';
import { clock } from './clock';

type ZonedTime = Record<'toPlainDateTime' | 'toPlainDate' | 'toPlainTime', () => object>;

/** As much of Temporal as its `Now` is made from. */
interface TemporalApi {
  Instant: { fromEpochMilliseconds(time: number): { toZonedDateTimeISO(zone: string): ZonedTime } };
  Now: { timeZoneId(): string };
}

const dateNow = (): number => clock.epoch + clock.now();

function fixDate(): void {
  native.Date.now = dateNow;
  window.Date = new Proxy(native.Date, {
    construct: (target, args: unknown[], newTarget) =>
      Reflect.construct(target, args.length ? args : [dateNow()], newTarget) as object,
    apply: () => new native.Date(dateNow()).toString(),
  });
  native.Date.prototype.constructor = window.Date;
}

function fixElapsedTime(): void {
  performance.now = () => clock.now();
  Object.defineProperty(performance, 'timeOrigin', { configurable: true, get: () => clock.epoch });
  // Scripts hold it against the time that an animation frame is given.
  Object.defineProperty(document.timeline, 'currentTime', { configurable: true, get: () => clock.now() });
}

function fixIntl(): void {
  const { prototype } = Intl.DateTimeFormat;
  const format = Object.getOwnPropertyDescriptor(prototype, 'format');
  const { formatToParts } = prototype;
  Object.defineProperty(prototype, 'format', {
    get(this: Intl.DateTimeFormat) {
      const bound = format?.get?.call(this) as Intl.DateTimeFormat['format'];
      return (date?: Date | number) => bound(date ?? dateNow());
    },
  });
  prototype.formatToParts = function (date?: Date | number) {
    return formatToParts.call(this, date ?? dateNow());
  };
}

function fixTemporal(): void {
  const { Temporal } = window as { Temporal?: TemporalApi };
  if (!Temporal) return;
  const instant = () => Temporal.Instant.fromEpochMilliseconds(dateNow());
  const zoned = (zone = Temporal.Now.timeZoneId()): ZonedTime => instant().toZonedDateTimeISO(zone);
  Object.assign(Temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (zone?: string) => zoned(zone).toPlainDateTime(),
    plainDateISO: (zone?: string) => zoned(zone).toPlainDate(),
    plainTimeISO: (zone?: string) => zoned(zone).toPlainTime(),
  });
}

function fixFileDates(): void {
  window.File = new Proxy(File, {
    construct: (target, [parts, name, options]: ConstructorParameters<typeof File>, newTarget) =>
      Reflect.construct(
        target,
        [
          parts,
          name,
          { type: options?.type, endings: options?.endings, lastModified: options?.lastModified ?? dateNow() },
        ],
        newTarget,
      ) as object,
  });
  File.prototype.constructor = File;
}

/** Each of these reads the system's clock for itself. */
export function installDate(): void {
  fixDate();
  fixElapsedTime();
  fixIntl();
  fixTemporal();
  fixFileDates();
}
