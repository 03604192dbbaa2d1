/** The kinds of money movement, each with the statuses that it can have. */
export const STATUSES = {
  charge: ['succeeded', 'declined'],
  refund: ['succeeded', 'failed'],
  transfer: ['pending', 'paid', 'rejected', 'reversed'],
} as const;

/** A charge or a refund at the gateway, or a transfer at the bank. */
export type EntryType = keyof typeof STATUSES;

/** One line of the ledger: what really happened, whatever the caller was told. */
export interface Entry {
  id: string;
  type: EntryType;
  status: (typeof STATUSES)[EntryType][number];
  /** In minor units. */
  amount: number;
  currency: string;
  createdAt: string;
  /** The caller's id for it: that of its payment, refund or payout. */
  reference?: string;
  orderId?: string;
  note?: string;
  /** The key that the gateway was called with. */
  idempotencyKey?: string;
  /** The charge that a refund returns. */
  chargeId?: string;
  card?: string;
  declineCode?: string;
  /** The bank account that a transfer goes to. */
  destination?: string;
}
