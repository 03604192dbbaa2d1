import { hash } from 'node:crypto';
import { Refusal } from '../reply';
import { FAULT_KINDS, type Fault, type FaultKind, type RandomFaults, type Target } from './fault';

/** What the faults have done so far, and which are waiting to be released. */
export interface FaultReport {
  struck: Partial<Record<FaultKind, number>>;
  held: Fault[];
}

/** Decides what goes wrong, and when. */
export class Faults {
  private armed: Fault[] = [];
  private random?: RandomFaults;
  private draws = 0;
  private readonly waiting = new Map<() => void, Fault>();
  private readonly struck: FaultReport['struck'] = {};

  arm(fault: Fault): void {
    this.armed.push({ ...fault });
  }

  randomize(random: RandomFaults): void {
    for (const [kind, rate] of Object.entries(random.rates)) {
      const isChance = typeof rate === 'number' && rate >= 0 && rate <= 1;
      if (isChance && FAULT_KINDS.includes(kind as FaultKind)) continue;
      const expected = `one of ${FAULT_KINDS.join(', ')} with a number from 0 to 1`;
      throw new Refusal(400, 'parameter_invalid', `rates.${kind} must be ${expected}`);
    }
    this.random = random;
    this.draws = 0;
  }

  /** Disarms the faults with this `match`, or all, and lets go of what they hold. */
  release(match?: string): void {
    const released = (fault: Fault): boolean => match === undefined || fault.match === match;
    if (match === undefined) this.random = undefined;
    this.armed = this.armed.filter((fault) => !released(fault));
    for (const [resume, fault] of this.waiting) if (released(fault)) resume();
  }

  report(): FaultReport {
    return { struck: this.struck, held: [...this.waiting.values()] };
  }

  /** The fault of this kind that strikes the target now, if any. */
  strike(kind: FaultKind, target: Target): Fault | undefined {
    const fault = this.takeArmed(kind, target) ?? this.drawRandom(kind);
    if (fault) this.struck[kind] = (this.struck[kind] ?? 0) + 1;
    return fault;
  }

  /** Waits for the fault's delay or its release. Without a fault there is nothing to wait for. */
  async wait(fault: Fault | undefined): Promise<void> {
    if (!fault) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = fault.delayMs === undefined ? undefined : setTimeout(resolve, fault.delayMs);
    this.waiting.set(resolve, fault);
    await promise;
    this.waiting.delete(resolve);
    clearTimeout(timer);
  }

  private takeArmed(kind: FaultKind, target: Target): Fault | undefined {
    const names = [undefined, target.orderId, target.reference, target.destination, target.note];
    const fault = this.armed.find(
      (armed) =>
        armed.kind === kind &&
        (armed.on ?? target.type) === target.type &&
        names.includes(armed.match),
    );
    if (!fault) return undefined;
    fault.times = (fault.times ?? 1) - 1;
    if (fault.times === 0) this.armed.splice(this.armed.indexOf(fault), 1);
    return fault;
  }

  private drawRandom(kind: FaultKind): Fault | undefined {
    const rate = this.random?.rates[kind];
    if (!this.random || !rate) return undefined;
    const bytes = hash('sha256', `${this.random.seed}:${this.draws++}`, 'buffer');
    if (bytes.readUInt32BE(0) / 2 ** 32 >= rate) return undefined;
    return { kind, delayMs: bytes.readUInt32BE(4) % ((this.random.maxDelayMs ?? 1000) + 1) };
  }
}
