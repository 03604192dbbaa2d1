import { Injectable } from '@nestjs/common';
import { Database } from '../postgres/database';
import type { Parameter } from '../postgres/parameters';
import type { OperationId } from './operation';

/** Deletes expired operations. One that is unfinished and has phases has no expiry. */
@Injectable()
export class ExpiryStore {
  constructor(private readonly database: Database) {}

  /** Deletes the oldest ones, and returns how many. */
  deleteOldest(limit: number): Promise<number> {
    return this.delete('ORDER BY expires_at LIMIT $1', [limit]);
  }

  /** Deletes this one, if it has expired. */
  async deleteOne({ scope, key }: OperationId): Promise<void> {
    await this.delete('AND scope = $1 AND key = $2', [scope, key]);
  }

  private async delete(selection: string, values: Parameter[]): Promise<number> {
    const { schema } = this.database;
    const [{ count }] = await this.database.query<{ count: number }>(
      `WITH deleted AS (
        DELETE FROM ${schema}.idempotency_keys WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM ${schema}.idempotency_keys
          WHERE expires_at <= now() AND NOT ${schema}.idempotency_is_live(lease_until, owner)
          ${selection} FOR UPDATE SKIP LOCKED))
        RETURNING scope, key, open_since
      ), records AS (
        DELETE FROM ${schema}.idempotency_phases p USING deleted
        WHERE deleted.open_since IS NOT NULL AND p.scope = deleted.scope AND p.key = deleted.key
      )
      SELECT count(*) FROM deleted`,
      values,
    );
    return count;
  }
}
