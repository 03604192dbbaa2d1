import { Agent, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { delayAfter } from '../../../libs/idempotency/src/core/timing';
import { isPlain } from '../routes';
import { GIVE_UP_MS } from '../timings';
import type { Fleet } from '../world/fleet';
import type { Answer, Request } from './intent';

const RETRIES = { minDelayMs: 100, maxDelayMs: 800 };

/** No completer works on a plain handler's unknown outcome, so its client stops after so many. */
const UNKNOWN_TRIES = 3;

/** Sends each request to the least busy instance. It uses `node:http`, to leave the CPU to them. */
export class Balancer {
  requests = 0;
  private readonly agent = new Agent({ keepAlive: true });
  private readonly inFlight = new Map<string, number>();

  constructor(
    private readonly fleet: Fleet,
    private readonly interrupted: AbortSignal,
  ) {}

  /** Sends again and again until an answer is final, until none will come, or for `GIVE_UP_MS`. */
  async insist(request: Request, timeoutMs: number): Promise<Answer | undefined> {
    const deadline = performance.now() + GIVE_UP_MS;
    for (let tries = 1; performance.now() < deadline && !this.interrupted.aborted; tries++) {
      const answer = await this.send(request, timeoutMs);
      if (answer || isHopeless(request)) return answer;
      await sleep(delayAfter(tries, RETRIES));
    }
    return undefined;
  }

  /** Sends once. Resolves to nothing after a 409, a 5xx, a broken connection or the timeout. */
  send(request: Request, timeoutMs: number): Promise<Answer | undefined> {
    const { account, route, body, key } = request;
    const headers = {
      Authorization: `Bearer key-${account}`,
      'Content-Type': 'application/json',
      ...(key && { 'Idempotency-Key': key }),
    };
    const instance = this.choose();
    const url = `${instance}/${route}`;
    return new Promise((resolve) => {
      let answer: Answer | undefined;
      const sent = httpRequest(url, { method: 'POST', headers, agent: this.agent }, (response) => {
        const status = response.statusCode!;
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
        response.on('end', () => {
          if (status !== 409 && status < 500) answer = { status, text };
          if (status === 503 && text.includes('idempotency_outcome_unknown')) {
            request.toldUnknown = (request.toldUnknown ?? 0) + 1;
          }
        });
      });
      const timer = setTimeout(() => sent.destroy(), timeoutMs);
      sent.on('error', () => undefined);
      sent.on('close', () => {
        clearTimeout(timer);
        this.count(instance, -1);
        resolve(answer);
      });
      sent.end(JSON.stringify(body));
    });
  }

  private choose(): string {
    const { urls } = this.fleet;
    const load = (url: string): number => this.inFlight.get(url) ?? 0;
    const inTurn = urls[this.requests++ % urls.length];
    const chosen = urls.reduce((best, url) => (load(url) < load(best) ? url : best), inTurn);
    this.count(chosen, 1);
    return chosen;
  }

  private count(url: string, change: number): void {
    this.inFlight.set(url, (this.inFlight.get(url) ?? 0) + change);
  }
}

function isHopeless({ route, toldUnknown = 0 }: Request): boolean {
  return route !== 'orders' && isPlain({ route }) && toldUnknown >= UNKNOWN_TRIES;
}
