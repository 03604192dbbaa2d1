import type { MigrationInterface, QueryRunner } from 'typeorm';

const MONEY_RECORD = `
  id uuid PRIMARY KEY,
  account_id text NOT NULL,
  amount integer NOT NULL,
  currency text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()`;

/** The service's tables. Their constraints hold even where a key has expired or code is wrong. */
export class CreateTables1782864000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE orders (${MONEY_RECORD},
        status text NOT NULL CHECK (status IN ('open', 'paying', 'paid', 'expired')),
        idempotency_key uuid NOT NULL,
        CHECK (amount > 0)
      );
      CREATE INDEX open_orders ON orders (created_at) WHERE status = 'open';

      CREATE TABLE payments (${MONEY_RECORD},
        order_id uuid NOT NULL REFERENCES orders,
        status text NOT NULL CHECK (status IN ('pending', 'unknown', 'captured', 'declined')),
        gateway_id text UNIQUE,
        decline_code text,
        refunded integer NOT NULL DEFAULT 0,
        CHECK (amount > 0),
        CONSTRAINT refunds_within_charge CHECK (refunded BETWEEN 0 AND amount)
      );
      CREATE UNIQUE INDEX one_live_payment_per_order ON payments (order_id)
        WHERE status <> 'declined';
      CREATE INDEX payments_by_order ON payments (order_id, created_at);

      CREATE TABLE refunds (${MONEY_RECORD},
        payment_id uuid NOT NULL REFERENCES payments,
        status text NOT NULL CHECK (status IN ('pending', 'succeeded', 'failed')),
        gateway_id text UNIQUE,
        note text,
        CHECK (amount > 0)
      );

      CREATE TABLE payouts (${MONEY_RECORD},
        destination text NOT NULL,
        status text NOT NULL CHECK (status IN ('pending', 'paid', 'rejected', 'reversed')),
        transfer_id text UNIQUE,
        note text,
        CHECK (amount > 0)
      );
      CREATE INDEX payouts_by_account ON payouts (account_id, created_at);

      CREATE TABLE wallets (
        account_id text,
        currency text,
        balance bigint NOT NULL,
        PRIMARY KEY (account_id, currency)
      );

      CREATE TABLE wallet_entries (${MONEY_RECORD},
        reason text NOT NULL,
        source_id uuid NOT NULL,
        CONSTRAINT one_entry_per_reason UNIQUE (source_id, reason)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE wallet_entries, wallets, payouts, refunds, payments, orders');
  }
}
