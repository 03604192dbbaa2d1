import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SANDBOX_WEBHOOK_SECRET } from '../credentials';
import type { WebhookEvent } from './event';

const MAX_IN_FLIGHT = 16;
const TIMEOUT_MS = 5_000;
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 5_000;

/** Posts signed events until they are accepted. The URLs take turns, as behind a load balancer. */
export class Courier {
  private turn = 0;
  private inFlight = 0;
  private arrivals: (() => void)[] = [];
  private departures: (() => void)[] = [];

  constructor(public urls: string[]) {}

  async deliver(event: WebhookEvent): Promise<void> {
    let pauseMs = FIRST_RETRY_MS;
    for (let turn = this.turn++; !(await this.post(event, turn)); turn++) {
      await sleep(pauseMs);
      pauseMs = Math.min(pauseMs * 2, LAST_RETRY_MS);
    }
  }

  private async post(event: WebhookEvent, turn: number): Promise<boolean> {
    await this.enter();
    try {
      const body = JSON.stringify(event);
      const response = await fetch(this.urls[turn % this.urls.length], {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', 'Stripe-Signature': sign(body) },
        body,
        redirect: 'error',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      await response.arrayBuffer();
      return response.ok;
    } catch {
      return false;
    } finally {
      this.leave();
    }
  }

  private async enter(): Promise<void> {
    if (this.inFlight < MAX_IN_FLIGHT) this.inFlight++;
    else await new Promise<void>((admit) => this.arrivals.push(admit));
  }

  // Two stacks make the queue, because `shift` copies a long array.
  private leave(): void {
    if (this.departures.length === 0) this.departures = this.arrivals.splice(0).reverse();
    const admit = this.departures.pop();
    if (admit) admit();
    else this.inFlight--;
  }
}

function sign(body: string): string {
  const time = Math.floor(Date.now() / 1000);
  const hmac = createHmac('sha256', SANDBOX_WEBHOOK_SECRET).update(`${time}.${body}`);
  return `t=${time},v1=${hmac.digest('hex')}`;
}
