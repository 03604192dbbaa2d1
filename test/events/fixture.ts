import {
  IdempotencyAdmin,
  Inbox,
  type NewOutboxMessage,
  Outbox,
  OutboxModule,
  type OutboxOptions,
  Relay,
} from 'payonce';
import { type AppSetup, startApp, type TestApp } from '../support/app';
import { createDatabase, type TestDatabase } from '../support/database';
import { until } from '../support/until';

/** Waits short enough for a test. */
export const QUICK = { intervalMs: 20, minDelayMs: 5, maxDelayMs: 20 };

/** A table for effects, which shows how often and in what order they have happened. */
export const EFFECTS = `CREATE TABLE IF NOT EXISTS effects (n serial PRIMARY KEY, name text NOT NULL)`;

/** An application with an inbox and an outbox. */
export interface EventsApp extends TestApp {
  inbox: Inbox;
  outbox: Outbox;
  relay: Relay;
  admin: IdempotencyAdmin;
  deadLetters: IdempotencyAdmin['deadLetters'];
  /** Commits messages in one transaction. */
  add(...messages: NewOutboxMessage[]): Promise<string[]>;
  /** Records an effect, in the open transaction if there is one. */
  effect(name: string): Promise<unknown>;
  effects(): Promise<string[]>;
  count(table: 'inbox' | 'outbox' | 'outbox_copies', where?: string): Promise<number>;
  /** Resolves when the outbox is empty. */
  drained(): Promise<unknown>;
}

type Start = (outbox?: OutboxOptions, setup?: Partial<AppSetup>) => Promise<EventsApp>;

/** Gives a suite a database, and each test empty tables and applications that close after it. */
export function useEventsApps(): { start: Start; database: () => TestDatabase } {
  let database: TestDatabase;
  const apps: EventsApp[] = [];

  beforeAll(async () => void (database = await createDatabase()));
  afterEach(async () => {
    const open = apps.splice(0).filter(({ dataSource }) => dataSource.isInitialized);
    for (const { relay } of open) await relay.onModuleDestroy();
    await open[0]?.dataSource.query(
      `TRUNCATE effects, idempotency_inbox, idempotency_keys,
        idempotency_outbox, idempotency_outbox_copies, idempotency_outbox_consumers`,
    );
    for (const app of open) await app.close();
  });
  afterAll(() => database.close());

  const start: Start = async (outbox, setup = {}) => {
    const imports = [OutboxModule.forRoot({ ...QUICK, ...outbox }), ...(setup.imports ?? [])];
    const app = equip(await startApp({ database, ...setup, imports }));
    apps.push(app);
    await app.dataSource.query(EFFECTS);
    return app;
  };
  return { start, database: () => database };
}

function equip(app: TestApp): EventsApp {
  const { nest, dataSource } = app;
  const outbox = nest.get(Outbox);
  const count: EventsApp['count'] = async (table, where = 'true') => {
    const text = `SELECT count(*)::integer FROM idempotency_${table} WHERE ${where}`;
    return (await dataSource.query<{ count: number }[]>(text))[0].count;
  };
  return {
    ...app,
    inbox: nest.get(Inbox),
    outbox,
    relay: nest.get(Relay),
    admin: nest.get(IdempotencyAdmin),
    deadLetters: nest.get(IdempotencyAdmin).deadLetters,
    add: (...messages) => dataSource.transaction(() => outbox.addAll(messages)),
    effect: (name) => dataSource.query('INSERT INTO effects (name) VALUES ($1)', [name]),
    effects: async () => {
      const rows = await dataSource.query<{ name: string }[]>('SELECT * FROM effects ORDER BY n');
      return rows.map(({ name }) => name);
    },
    count,
    drained: () =>
      until(async () => (await count('outbox')) + (await count('outbox_copies')) === 0),
  };
}
