import { Injectable } from '@nestjs/common';
import { Batcher } from '../postgres/batcher';
import { Database } from '../postgres/database';
import { plainArray } from '../postgres/parameters';
import { IdempotencyEvents } from './events';
import type { Ownership } from './operation';
import { ownerParameters } from './owner-writes';

interface Renewal {
  ownership: Ownership;
  leaseMs: number;
}

/** Extends leases. It locks no key, so a renewal neither waits for a phase nor disturbs one. */
@Injectable()
export class RenewalsStore {
  private readonly batcher = new Batcher({ run: (all: Renewal[]) => this.renewAll(all) });

  constructor(
    private readonly database: Database,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Resolves to whether the attempt still owns its operation. */
  renew(ownership: Ownership, leaseMs: number): Promise<boolean> {
    return this.batcher.add({ ownership, leaseMs });
  }

  private async renewAll(renewals: Renewal[]): Promise<boolean[]> {
    this.events.emit('batch', { statement: 'renew', size: renewals.length });
    const { schema } = this.database;
    const [{ rows }] = await this.database.send([
      {
        text: `
          INSERT INTO ${schema}.idempotency_renewals (owner, lease_until)
          SELECT DISTINCT a.owner, now() + a.lease_ms * interval '1 ms'
          FROM unnest($1::text[], $2::text[], $3::uuid[], $4::int[]) AS a (scope, key, owner, lease_ms)
          WHERE a.owner =
            (SELECT owner FROM ${schema}.idempotency_keys WHERE scope = a.scope AND key = a.key)
          ON CONFLICT (owner) DO UPDATE SET lease_until = excluded.lease_until
          RETURNING owner`,
        values: [
          ...ownerParameters(renewals.map(({ ownership }) => ownership)),
          plainArray(renewals.map(({ leaseMs }) => leaseMs)),
        ],
      },
      {
        text: `
          DELETE FROM ${schema}.idempotency_renewals WHERE owner = ANY (ARRAY(
            SELECT owner FROM ${schema}.idempotency_renewals WHERE lease_until < now()
            LIMIT 1000 FOR UPDATE SKIP LOCKED))`,
      },
    ]);
    const renewed = new Set((rows as { owner: string }[]).map(({ owner }) => owner));
    return renewals.map(({ ownership }) => renewed.has(ownership.owner));
  }
}
