import type { INestApplicationContext } from '@nestjs/common';
import { Crashes } from './crashes';

const INTERRUPTED =
  ', which left the operation interrupted (it had an effect outside a phase: use "transactional: true" or phases)';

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
 * call, and before every other request. Each time it stops the attempt there for good, lets the
 * lease lapse, retries, and checks. Resolves to the points that it tried. A failure names its point.
 */
export async function crashEverywhere<Answer, Intent = undefined>(
  app: INestApplicationContext,
  { prepare, send, check }: CrashScenario<Intent, Answer>,
): Promise<string[]> {
  const crashes = new Crashes(app);
  const points: string[] = [];
  /** With no index, the run is undisturbed and finds the points. */
  const runAndCheck = async (index?: number): Promise<void> => {
    const run = { key: crypto.randomUUID(), intent: (await prepare?.()) as Intent };
    const request = async (): Promise<Answer> => send(run);
    let when = index === undefined ? 'Without any crash' : `With a crash ${points[index]}`;
    try {
      if (index !== undefined && (await crashes.crashAt(points, index, request)))
        when += INTERRUPTED;
      const answer = await (index === undefined ? crashes.listPoints(request, points) : request());
      await check({ ...run, answer });
    } catch (cause) {
      throw new Error(`${when}: ${(cause as Error).message}`, { cause });
    }
  };

  await runAndCheck();
  for (const index of points.keys()) await runAndCheck(index);
  return points;
}
