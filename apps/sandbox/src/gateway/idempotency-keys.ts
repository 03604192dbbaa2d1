import { hash } from 'node:crypto';
import type { Journal, Table } from '../journal';
import { errorReply, type Reply } from '../reply';

interface UsedKey {
  fingerprint: string;
  reply: Reply;
}

/** Idempotency keys as Stripe treats them. */
export class IdempotencyKeys {
  private readonly used: Table<UsedKey>;
  private readonly inFlight = new Set<string>();

  constructor(journal: Journal) {
    this.used = journal.table('keys');
  }

  /** The reply to a key that is known. Any other key is in flight from now until `end`. */
  begin(key: string, request: unknown): Reply | undefined {
    if (this.inFlight.has(key)) {
      const message = 'Another request with this idempotency key is in progress.';
      return errorReply(409, 'invalid_request_error', message, { code: 'idempotency_key_in_use' });
    }
    const used = this.used.rows.get(key);
    if (!used) return void this.inFlight.add(key);
    if (used.fingerprint !== fingerprintOf(request)) {
      const message = 'This idempotency key was first used with other parameters.';
      return errorReply(400, 'idempotency_error', message);
    }
    return { ...used.reply, headers: { 'Idempotent-Replayed': 'true' } };
  }

  save(key: string, request: unknown, reply: Reply): void {
    this.used.set(key, { fingerprint: fingerprintOf(request), reply });
  }

  end(key: string): void {
    this.inFlight.delete(key);
  }

  /** What Stripe does to a key after a day. */
  forgetAll(): void {
    for (const key of this.used.rows.keys()) this.used.delete(key);
  }
}

function fingerprintOf(request: unknown): string {
  const sorted = (_name: string, value: unknown): unknown =>
    value && typeof value === 'object'
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return hash('sha256', JSON.stringify(request, sorted), 'base64');
}
