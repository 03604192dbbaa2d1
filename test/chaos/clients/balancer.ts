import { Agent, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { delayAfter } from '../../../libs/idempotency/src/core/backoff';
import { GIVE_UP_MS } from '../timings';
import type { Fleet } from '../world/fleet';
import type { Answer, Request } from './intent';

const RETRIES = { minDelayMs: 100, maxDelayMs: 800 };

/** Sends each request to the least busy instance. It uses `node:http`, to leave the CPU to them. */
export class Balancer {
  requests = 0;
  private readonly agent = new Agent({ keepAlive: true });
  private readonly inFlight = new Map<string, number>();

  constructor(
    private readonly fleet: Fleet,
    private readonly interrupted: AbortSignal,
  ) {}

  /** Sends again and again until an answer is final, or for `GIVE_UP_MS`. */
  async insist(request: Request, timeoutMs: number): Promise<Answer | undefined> {
    const deadline = performance.now() + GIVE_UP_MS;
    for (let tries = 1; performance.now() < deadline && !this.interrupted.aborted; tries++) {
      const answer = await this.send(request, timeoutMs);
      if (answer) return answer;
      await sleep(delayAfter(tries, RETRIES));
    }
    return undefined;
  }

  /** Sends once. Resolves to nothing after a 409, a 5xx, a broken connection or the timeout. */
  send({ account, path, body, key }: Request, timeoutMs: number): Promise<Answer | undefined> {
    const headers = {
      Authorization: `Bearer key-${account}`,
      'Content-Type': 'application/json',
      ...(key && { 'Idempotency-Key': key }),
    };
    const instance = this.choose();
    const url = instance + path;
    return new Promise((resolve) => {
      let answer: Answer | undefined;
      const sent = httpRequest(url, { method: 'POST', headers, agent: this.agent }, (response) => {
        const status = response.statusCode!;
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
        response.on('end', () => {
          if (status !== 409 && status < 500) answer = { status, text };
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
