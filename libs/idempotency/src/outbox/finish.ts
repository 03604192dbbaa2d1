import { isObservable, lastValueFrom } from 'rxjs';
import { LATE, within } from '../core/time-limit';

/** A handler or a broker took too long. What it was given may still take effect. */
export class DeliveryTimeoutError extends Error {
  override readonly name = 'DeliveryTimeoutError';
}

/** Waits for what the application returned. An observable that is only awaited would be lost. */
export async function finish(returned: unknown): Promise<void> {
  const result = await returned;
  if (isObservable(result)) await lastValueFrom(result, { defaultValue: undefined });
}

/** Rejects unless the delivery ends in time. */
export async function inTime(timeoutMs: number, delivery: Promise<void>): Promise<void> {
  if ((await within(timeoutMs, delivery)) !== LATE) return;
  throw new DeliveryTimeoutError(`The delivery did not end within ${timeoutMs} ms.`);
}
