import type { WalletDto } from '../../../apps/payments/src/wallets/wallet.dto';
import type { Entry, EntryType } from '../../../apps/sandbox/src/ledger/entry';
import { finalReply, SampleClient } from '../../support/sample-client';
import type { Crowd } from '../clients/crowd';
import type { Answer, Intent } from '../clients/intent';
import { isPlain } from '../routes';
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
  state: 'open' | 'completed' | 'parked' | 'interrupted';
  attempts: number;
  /** It has phases, and is not completed. */
  unfinished: boolean;
  lastError: string | null;
}

/** A ledger entry or a row that a plain handler has made. Its note is the operation's key. */
export interface PlainEffect {
  id: string;
  note?: string;
  amount: number;
  /** A row has none. */
  status?: string;
}

/** What the clients, the providers and the service each say has happened. */
export interface Evidence {
  intents: Intent[];
  /** What each answered key got when it was sent again at the end. */
  lastAnswers: Map<string, Answer | undefined>;
  /** Without the entries of plain handlers. */
  ledger: Entry[];
  plainEffects: PlainEffect[];
  /** The keys that have a mark, if any operation is interrupted. */
  marked: Set<string>;
  rows: MoneyRow[];
  /** As each account is shown its own. */
  wallets: Map<string, Pick<WalletDto, 'balance' | 'debt'>>;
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

/** Reads it all from a service that is at rest. */
export async function gatherEvidence(world: World, crowd: Crowd): Promise<Evidence> {
  const { database, sandbox, fleet } = world;
  // First, so that asking again cannot finish or recreate an operation unnoticed.
  const operations = await database.query<OperationRow>(OPERATIONS);
  const marked = await readMarked(world, operations);
  const undelivered = await countUndelivered(world);
  const lastAnswers = await crowd.askAgain();
  const { intents } = crowd;
  const plainKeys = new Set<string | undefined>(intents.filter(isPlain).map(({ key }) => key));
  const ledger = await sandbox.ledger();
  return {
    intents,
    lastAnswers,
    ledger: ledger.filter(({ note }) => !plainKeys.has(note)),
    plainEffects: [
      ...ledger.filter(({ note }) => plainKeys.has(note)),
      ...(await database.query<PlainEffect>('SELECT id, note, amount FROM plain_rows')),
    ],
    marked,
    rows: await database.query<MoneyRow>(MONEY_ROWS),
    wallets: await readWallets(world, intents),
    operations: new Map(operations.map((operation) => [operation.key, operation])),
    undelivered,
    mishaps: [...fleet.mishaps],
  };
}

async function readMarked({ database }: World, operations: OperationRow[]): Promise<Set<string>> {
  if (!operations.some(({ state }) => state === 'interrupted')) return new Set();
  const marks = await database.query<{ key: string }>('SELECT key FROM idempotency_marks');
  return new Set(marks.map(({ key }) => key));
}

async function readWallets({ fleet }: World, intents: Intent[]): Promise<Evidence['wallets']> {
  const wallets: Evidence['wallets'] = new Map();
  for (const account of new Set(intents.map(({ account }) => account))) {
    const client = new SampleClient(fleet.urls[0], `key-${account}`);
    const { body } = await finalReply(() => client.get<WalletDto[]>('/wallets'));
    for (const wallet of body) wallets.set(wallet.accountId, wallet);
  }
  return wallets;
}

/** The webhooks that the sandbox still sends, and the messages in the outbox, dead ones too. */
export async function countUndelivered(world: World): Promise<Evidence['undelivered']> {
  const { undelivered: webhooks } = await world.sandbox.webhooks();
  const [{ messages }] = await world.database.query<{ messages: number }>(
    'SELECT count(*)::int AS messages FROM idempotency_outbox',
  );
  return { messages, webhooks };
}
