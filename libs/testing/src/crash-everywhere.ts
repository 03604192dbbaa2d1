import type { INestApplicationContext } from '@nestjs/common';
import { Crashes } from './crashes';

/** A request to break at every point, and what must hold afterwards. */
export interface CrashScenario<Intent, Answer> {
  /** Sets up one run, such as a new order, and returns what `send` and `check` need of it. */
  prepare?: () => Intent | Promise<Intent>;
  /** Sends the request. It is called again for the retry, and must then use the same key. */
  send: (run: { key: string; intent: Intent }) => Answer | Promise<Answer>;
  /** Throws unless the effect has happened exactly once. `answer` is that of the retry. */
  check: (run: { key: string; intent: Intent; answer: Answer }) => unknown;
}

/**
 * Runs a request once for each point at which its process could die: around every commit and every
 * call. Each time it stops the attempt there for good, lets the lease lapse, retries, and checks.
 * Resolves to the points that it tried. A failure names its point.
 */
export async function crashEverywhere<Answer, Intent = undefined>(
  app: INestApplicationContext,
  { prepare, send, check }: CrashScenario<Intent, Answer>,
): Promise<string[]> {
  const crashes = new Crashes(app);
  const runAndCheck = async (
    when: string,
    first: (request: () => Promise<Answer>) => Promise<Answer>,
  ): Promise<void> => {
    const run = { key: crypto.randomUUID(), intent: (await prepare?.()) as Intent };
    try {
      await check({ ...run, answer: await first(async () => send(run)) });
    } catch (cause) {
      throw new Error(`${when}: ${(cause as Error).message}`, { cause });
    }
  };

  const points: string[] = [];
  await runAndCheck('Without any crash', (request) => crashes.listPoints(request, points));
  for (const [index, point] of points.entries()) {
    await runAndCheck(`With a crash ${point}`, async (request) => {
      await crashes.crashAt(points, index, request);
      return request();
    });
  }
  return points;
}
