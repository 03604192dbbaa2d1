import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';

/** A key that this request has locked. */
export interface LockedKey {
  scope: string;
  key: string;
  /** The recovery point: the payment that an earlier attempt opened. */
  paymentId: string | null;
  isFinished: boolean;
}

interface ExistingKey {
  fingerprint: string;
  status: number | null;
  body: unknown;
}

/** The key table of the hand-written recipe, in plain SQL, which is TypeORM at its fastest. */
@Injectable()
export class RecipeStore implements OnModuleInit {
  constructor(private readonly dataSource: DataSource) {}

  async onModuleInit(): Promise<void> {
    await this.dataSource.query(`CREATE TABLE recipe_keys (
      scope text, key text, fingerprint text NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now(), locked_at timestamptz DEFAULT now(),
      recovery_point text NOT NULL DEFAULT 'started', payment_id bigint, status integer, body json,
      PRIMARY KEY (scope, key))`);
  }

  async insert(scope: string, key: string, fingerprint: string): Promise<LockedKey | undefined> {
    const inserted = await this.dataSource.query<unknown[]>(
      `INSERT INTO recipe_keys (scope, key, fingerprint) VALUES ($1, $2, $3)
      ON CONFLICT DO NOTHING RETURNING 1`,
      [scope, key, fingerprint],
    );
    return inserted.length > 0 ? { scope, key, paymentId: null, isFinished: false } : undefined;
  }

  async find(scope: string, key: string): Promise<ExistingKey> {
    const [existing] = await this.dataSource.query<ExistingKey[]>(
      'SELECT fingerprint, status, body FROM recipe_keys WHERE scope = $1 AND key = $2',
      [scope, key],
    );
    return existing;
  }

  /** Locks a key whose last attempt has died. */
  async takeOver(scope: string, key: string): Promise<LockedKey | undefined> {
    const [[taken]] = await this.dataSource.query<[(LockedKey | undefined)[]]>(
      `UPDATE recipe_keys SET locked_at = now()
      WHERE scope = $1 AND key = $2 AND locked_at < now() - interval '30 seconds'
      RETURNING scope, key, payment_id AS "paymentId", false AS "isFinished"`,
      [scope, key],
    );
    return taken;
  }

  async recordPayment(locked: LockedKey, id: string, manager: EntityManager): Promise<void> {
    await manager.query(
      `UPDATE recipe_keys SET recovery_point = 'payment_created', payment_id = $3
      WHERE scope = $1 AND key = $2`,
      [locked.scope, locked.key, id],
    );
  }

  async finish(locked: LockedKey, body: unknown, manager = this.dataSource.manager): Promise<void> {
    await manager.query(
      `UPDATE recipe_keys SET recovery_point = 'finished', locked_at = NULL, status = 201, body = $3
      WHERE scope = $1 AND key = $2`,
      [locked.scope, locked.key, JSON.stringify(body)],
    );
    locked.isFinished = true;
  }
}
