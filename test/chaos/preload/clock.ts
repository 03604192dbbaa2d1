import { CLOCK_SIGNAL } from './clock-signal';

const HOUR_MS = 3_600_000;

/** Lets a signal turn this process's wall clock: an hour off, right again, off the other way. */
export function installClock(): void {
  const sign = process.pid % 2 === 0 ? 1 : -1;
  const offsetsMs = [0, sign * HOUR_MS, 0, -sign * HOUR_MS];
  let turns = 0;

  const trueNow = Date.now.bind(Date);
  Date.now = () => trueNow() + offsetsMs[turns % offsetsMs.length];
  // A proxy and no subclass, so that dates stay plain dates.
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, values, kind) =>
      Reflect.construct(target, values.length > 0 ? values : [Date.now()], kind) as Date,
  });

  process.on(CLOCK_SIGNAL, () => {
    turns++;
    console.log(`Clock turn ${turns}: it is ${new Date().toISOString()}`);
  });
}
