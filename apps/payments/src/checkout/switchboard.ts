import { HttpStatus, Injectable, Logger } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { SandboxControl } from '../../../sandbox/src/control/sandbox-control';
import type { Fault } from '../../../sandbox/src/faults/fault';
import { Refusal } from '../refusal';
import type { Switch } from './checkout.dto';

/** A prompt webhook would settle the payment before its unknown outcome could be seen. */
const LATE_WEBHOOK: Fault = { kind: 'webhook_late', delayMs: 3000 };

const FAULTS: Record<Switch, Fault[]> = {
  lose: [{ kind: 'lose_response' }, LATE_WEBHOOK],
  // Longer than the page waits for an attempt.
  slow: [{ kind: 'slow', delayMs: 5000 }],
  decline: [{ kind: 'decline' }],
  webhook: [{ kind: 'webhook_duplicate' }],
  // The gateway holds its response, so that the server dies without knowing of the charge.
  // The pause before the charge lets the page see the first phases.
  kill: [{ kind: 'slow', delayMs: 700 }, { kind: 'late_response', delayMs: 5000 }, LATE_WEBHOOK],
};

const WATCH_EVERY_MS = 50;
const WATCH_FOR_MS = 30_000;

/** Makes the next charge under one order id go wrong: a payment, or an account's tip. */
@Injectable()
export class Switchboard {
  private readonly logger = new Logger(Switchboard.name);
  /** The order whose charge kills the server. A later one takes its place. */
  private doomed?: { orderId: string };

  constructor(private readonly sandbox: SandboxControl) {}

  async set(orderId: string, switches: Switch[]): Promise<void> {
    // Only the demo starts the service with a channel to its parent, and starts it again.
    if (switches.includes('kill') && !process.connected) {
      const message = 'Nothing would restart this server. Run it with "npm start".';
      throw new Refusal(HttpStatus.CONFLICT, 'not_supervised', message);
    }
    if (this.doomed?.orderId === orderId) this.doomed = undefined;
    await this.sandbox.release(orderId);
    const faults = [...new Set(switches.flatMap((name) => FAULTS[name]))];
    await this.sandbox.arm(...faults.map((fault) => ({ ...fault, match: orderId })));
    if (!switches.includes('kill')) return;
    this.dieAfterCharge(orderId, await this.countCharges(orderId)).catch((error) =>
      this.logger.warn(`The kill switch is off again. ${String(error)}`),
    );
  }

  private async dieAfterCharge(orderId: string, chargesBefore: number): Promise<void> {
    const doom = (this.doomed = { orderId });
    const deadline = performance.now() + WATCH_FOR_MS;
    while (this.doomed === doom && performance.now() < deadline) {
      if ((await this.countCharges(orderId)) > chargesBefore) process.kill(process.pid, 'SIGKILL');
      await sleep(WATCH_EVERY_MS, undefined, { ref: false });
    }
  }

  private async countCharges(orderId: string): Promise<number> {
    return (await this.sandbox.ledger({ orderId, type: 'charge' })).length;
  }
}
