import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { OperationState } from '../core/store';

/**
 * A row of `idempotency_keys`: one operation. Read it as you like, but change it only through
 * `IdempotencyAdmin`. The library's migrations own the table, so `synchronize` leaves it alone.
 */
@Entity({ name: 'idempotency_keys', synchronize: false })
export class IdempotencyKey {
  @PrimaryColumn({ name: 'scope', type: 'text' })
  scope!: string;

  @PrimaryColumn({ name: 'key', type: 'text' })
  key!: string;

  @Column({ name: 'state', type: 'text' })
  state!: OperationState;

  /** SHA-256 of what was asked. */
  @Column({ name: 'fingerprint', type: 'bytea' })
  fingerprint!: Buffer;

  /** The token of the latest attempt. */
  @Column({ name: 'owner', type: 'uuid' })
  owner!: string;

  @Column({ name: 'attempts', type: 'integer' })
  attempts!: number;

  @Column({ name: 'created_at', type: 'timestamptz' })
  createdAt!: Date;

  /** When the latest attempt's first lease ends; renewals are kept apart. Null once it has ended. */
  @Column({ name: 'lease_until', type: 'timestamptz', nullable: true })
  leaseUntil!: Date | null;

  /** Null while the operation has phases and is not completed. */
  @Column({ name: 'expires_at', type: 'timestamptz', nullable: true })
  expiresAt!: Date | null;

  /** When the first phase was recorded, or an operator last retried it. Null once answered. */
  @Column({ name: 'open_since', type: 'timestamptz', nullable: true })
  openSince!: Date | null;

  /** When the completer may next look at it. */
  @Column({ name: 'resume_at', type: 'timestamptz', nullable: true })
  resumeAt!: Date | null;

  @Column({ name: 'retention_ms', type: 'bigint', nullable: true })
  retentionMs!: string | null;

  /** The name of its `@Resumable` method. */
  @Column({ name: 'entry', type: 'text', nullable: true })
  entry!: string | null;

  @Column({ name: 'arguments', type: 'bytea', nullable: true, select: false })
  arguments!: Buffer | null;

  /** Why the last attempt did not finish. `IdempotencyAdmin.content` has the error's own message. */
  @Column({ name: 'last_error', type: 'text', nullable: true })
  lastError!: string | null;

  @Column({ name: 'error', type: 'bytea', nullable: true, select: false })
  error!: Buffer | null;

  /** How long its tombstone lasts. Null for 400 days. */
  @Column({ name: 'tombstone_ms', type: 'bigint', nullable: true })
  tombstoneMs!: string | null;

  /** Tells apart handlers whose requests have one fingerprint. */
  @Column({ name: 'variant', type: 'integer', nullable: true })
  variant!: number | null;

  /** Whose completer may resume it. */
  @Column({ name: 'service', type: 'text', nullable: true })
  service!: string | null;

  @Column({ name: 'answer', type: 'bytea', nullable: true, select: false })
  answer!: Buffer | null;
}
