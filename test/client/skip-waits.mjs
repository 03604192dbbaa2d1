// Preloaded into a recipe's process: a wait between attempts passes at once, and the clocks jump by it.
import { subscribe } from 'node:diagnostics_channel';

const { setTimeout, clearTimeout, setInterval, performance } = globalThis;
const timers = new Map();
let requestsInFlight = 0;
globalThis.skippedMs = 0;

for (const clock of [Date, performance]) {
  const now = clock.now.bind(clock);
  clock.now = () => now() + globalThis.skippedMs;
}

globalThis.setTimeout = (callback, ms = 0, ...args) => {
  const fire = () => {
    globalThis.clearTimeout(timer);
    callback(...args);
  };
  const timer = setTimeout(fire, ms);
  timers.set(timer, { fire, dueAt: performance.now() + ms });
  return timer;
};
globalThis.clearTimeout = (timer) => {
  timers.delete(timer);
  clearTimeout(timer);
};

subscribe('undici:request:create', () => requestsInFlight++);
subscribe('undici:request:trailers', () => requestsInFlight--);
subscribe('undici:request:error', () => requestsInFlight--);
subscribe('http.client.request.created', ({ request }) => {
  requestsInFlight++;
  request.once('close', () => requestsInFlight--);
});

// Only when idle twice in a row, so that no timeout fires early while a request is being prepared.
let previous;
setInterval(() => {
  const waits = [...timers].filter(([timer]) => timer.hasRef()).map(([, wait]) => wait);
  const next = requestsInFlight > 0 ? undefined : waits.sort((a, b) => a.dueAt - b.dueAt).at(0);
  if (next && next === previous) {
    globalThis.skippedMs += Math.max(next.dueAt - performance.now(), 0);
    next.fire();
  }
  previous = next;
}, 5).unref();
