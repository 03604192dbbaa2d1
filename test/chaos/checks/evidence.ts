import type { Entry, EntryType } from '../../../apps/sandbox/src/ledger/entry';
import type { Crowd } from '../clients/crowd';
import type { Answer, Intent } from '../clients/intent';
import type { World } from '../world/world';

/** A payment, a refund or a payout in the sample's tables. */
export interface MoneyRow {
  id: string;
  type: EntryType;
  accountId: string;
  amount: number;
  status: string;
  providerId: string | null;
  orderId: string | null;
  /** How often a wallet was credited for it as a payment. */
  credits: number;
}

/** A row of the library's. */
export interface OperationRow {
  key: string;
  state: 'open' | 'completed' | 'parked';
  attempts: number;
  /** It has phases, and is not completed. */
  unfinished: boolean;
  lastError: string | null;
}

/** What the clients, the providers and the service each say has happened. */
export interface Evidence {
  intents: Intent[];
  /** What each answered key got when it was sent again at the end. */
  lastAnswers: Map<string, Answer | undefined>;
  ledger: Entry[];
  rows: MoneyRow[];
  balances: Map<string, number>;
  operations: Map<string, OperationRow>;
  undelivered: { messages: number; webhooks: number };
  mishaps: string[];
}

const MONEY_ROWS = `
  SELECT id, type, account_id AS "accountId", amount, status, provider_id AS "providerId",
    order_id AS "orderId",
    (SELECT count(*)::int FROM wallet_entries WHERE source_id = money.id AND reason = 'payment') AS credits
  FROM (
    SELECT id, 'charge', account_id, amount, status, gateway_id, order_id FROM payments UNION ALL
    SELECT id, 'refund', account_id, amount, status, gateway_id, NULL FROM refunds UNION ALL
    SELECT id, 'transfer', account_id, amount, status, transfer_id, NULL FROM payouts
  ) money (id, type, account_id, amount, status, provider_id, order_id)`;

const OPERATIONS = `
  SELECT key, state, attempts, expires_at IS NULL AS unfinished, last_error AS "lastError"
  FROM idempotency_keys`;

const WALLETS = 'SELECT account_id AS id, balance::float8 FROM wallets';

/** Reads it all from a service that is at rest. */
export async function gatherEvidence(world: World, crowd: Crowd): Promise<Evidence> {
  const { database, sandbox, fleet } = world;
  // First, so that asking again cannot finish or recreate an operation unnoticed.
  const operations = await database.query<OperationRow>(OPERATIONS);
  const undelivered = await countUndelivered(world);
  const lastAnswers = await crowd.askAgain();
  const wallets = await database.query<{ id: string; balance: number }>(WALLETS);
  return {
    intents: crowd.intents,
    lastAnswers,
    ledger: await sandbox.ledger(),
    rows: await database.query<MoneyRow>(MONEY_ROWS),
    balances: new Map(wallets.map(({ id, balance }) => [id, balance])),
    operations: new Map(operations.map((operation) => [operation.key, operation])),
    undelivered,
    mishaps: [...fleet.mishaps],
  };
}

/** The webhooks that the sandbox still sends, and the messages in the outbox, dead ones too. */
export async function countUndelivered(world: World): Promise<Evidence['undelivered']> {
  const { undelivered: webhooks } = await world.sandbox.webhooks();
  const [{ messages }] = await world.database.query<{ messages: number }>(
    'SELECT count(*)::int AS messages FROM idempotency_outbox',
  );
  return { messages, webhooks };
}
