import { sha256 } from './fingerprint';
import type { OperationId } from './operation';

/**
 * The key for a provider. It needs nothing but the request, so it survives even the loss of the
 * operation's row. This is a stored format: the provider stores it.
 */
export function deriveKey(
  { scope, key, fingerprint }: OperationId & { fingerprint: Buffer },
  phase: string,
): string {
  const source = JSON.stringify(['payonce', scope, key, fingerprint.toString('hex'), phase]);
  const bytes = sha256(source);
  // Marked as version 4, because some providers check that.
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
