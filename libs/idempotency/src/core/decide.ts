/** What a claim found under its key. */
export interface ExistingOperation {
  /** Null if the operation was freed or reaped between the lost claim and the read. */
  fingerprint: Buffer | null;
  live: boolean;
  expired: boolean;
  answered: boolean;
}

/** What to do about an operation that already exists. */
export type Decision = 'claim_again' | 'replace' | 'reused' | 'replay' | 'in_use' | 'take_over';

/** The fingerprint comes first, so that another request learns nothing about this one. */
export function decide(existing: ExistingOperation, fingerprint: Buffer): Decision {
  if (!existing.fingerprint) return 'claim_again';
  if (existing.expired && !existing.live) return 'replace';
  if (!existing.fingerprint.equals(fingerprint)) return 'reused';
  if (existing.answered) return 'replay';
  return existing.live ? 'in_use' : 'take_over';
}
