import { Body, Controller, Injectable, Post } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Idempotency, Idempotent, Phases, Resumable } from 'payonce';
import { crashEverywhere, embeddedDatabase } from 'payonce/testing';
import { DataSource } from 'typeorm';
import { useGateway } from '../effects/gateway';
import { PLATFORMS, startApp, type TestApp } from '../support/app';
import { Provider } from './provider';

/** A provider that charges once for each key. */
const charges = new Map<string, string>();
const charge = (key: string, order: string) => (charges.set(key, order), { id: key });

@Injectable()
class Payments {
  constructor(
    private readonly phases: Phases,
    private readonly dataSource: DataSource,
  ) {}

  insert(order: string) {
    return this.dataSource.query('INSERT INTO payments VALUES ($1)', [order]);
  }

  @Resumable('pay')
  async pay(order: string, flaw?: string) {
    if (flaw === 'write outside') await this.insert(order);
    else await this.phases.transaction('created', () => this.insert(order));
    const { id } = await this.phases.call('charge', ({ key }) =>
      charge(flaw === 'own key' ? randomUUID() : key, order),
    );
    return this.phases.transaction('settled', async (manager) => {
      await manager.query('UPDATE payments SET charge = $2 WHERE id = $1', [order, id]);
      return { order, charge: id };
    });
  }
}

@Controller()
class PaymentsController {
  constructor(private readonly payments: Payments) {}

  @Post('phases')
  @Idempotent()
  phases(@Body() body: { order: string; flaw?: string }) {
    return this.payments.pay(body.order, body.flaw);
  }

  @Post('transactional')
  @Idempotent({ transactional: true })
  async transactional(@Body() body: { order: string }) {
    await this.payments.insert(body.order);
  }

  @Post('plain')
  @Idempotent()
  async plain(@Body() body: { order: string }) {
    await this.payments.insert(body.order);
  }

  @Post('unguarded')
  unguarded() {}
}

describe.each(PLATFORMS)('crashEverywhere on %s and the embedded database', (platform) => {
  let database: Awaited<ReturnType<typeof embeddedDatabase>>;
  let app: TestApp;
  const gateway = useGateway();

  beforeAll(async () => {
    database = await embeddedDatabase();
    app = await startApp({
      database,
      platform,
      idempotency: { connections: platform === 'express' ? 0 : 2 },
      controllers: [PaymentsController],
      providers: [Payments],
    });
    await app.dataSource.query('CREATE TABLE payments (id text, charge text)');
  });

  afterAll(async () => {
    await app.close();
    await database.close();
  });

  const paysOnce = (path: string, flaw?: string) =>
    crashEverywhere(app.nest, {
      prepare: () => randomUUID(),
      send: ({ key, intent }) => app.post(path, key, { order: intent, flaw }),
      check: async ({ intent, answer }) => {
        expect(answer.status).toBe(201);
        const rows = await app.dataSource.query('SELECT * FROM payments WHERE id = $1', [intent]);
        expect(rows).toHaveLength(1);
        const charged = [...charges.values()].filter((order) => order === intent);
        expect(charged).toHaveLength(path === '/phases' ? 1 : 0);
      },
    });

  it('passes a payment in phases at every point', async () => {
    expect(await paysOnce('/phases')).toEqual([
      'after the claim',
      'before "created" commits',
      'after "created" has committed',
      'before the call "charge"',
      'after the call "charge"',
      'before "settled" commits',
      'after "settled" has committed',
      'before the answer is saved',
      'after the answer is saved',
    ]);
  });

  it('passes a transactional handler', async () => {
    expect(await paysOnce('/transactional')).toHaveLength(3);
  });

  it('catches a write outside a phase', async () => {
    await expect(paysOnce('/phases', 'write outside')).rejects.toThrow(
      /^With a crash before the call "charge", which left the operation interrupted/,
    );
  });

  it('catches a call that ignores the derived key', async () => {
    await expect(paysOnce('/phases', 'own key')).rejects.toThrow(
      /^With a crash after the call "charge"/,
    );
  });

  it('shows that a plain handler that writes cannot finish', async () => {
    await expect(paysOnce('/plain')).rejects.toThrow(
      /^With a crash before the answer is saved, which left the operation interrupted/,
    );
  });

  it.each([
    ['at most once without a key', false, [1, 1, 0, 1, 1]],
    ['exactly once with its key', true, [1, 1, 1, 1, 1]],
  ])('shows that a plain handler sends a request %s', async (_name, isKeyed, expected) => {
    const counts: number[] = [];
    const pay = (key: string) => () =>
      gateway()
        .charge(key, isKeyed ? key : undefined)
        .catch(() => app.nest.get(Payments).insert(key));
    const points = await crashEverywhere(app.nest, {
      send: ({ key }) =>
        app.nest
          .get(Idempotency)
          .run({ scope: 'jobs', key }, pay(key))
          .catch(() => undefined),
      check: async ({ key }) => {
        counts.push(gateway().charges(key));
        // A dead process runs no catch block.
        expect(await app.dataSource.query('SELECT FROM payments WHERE id = $1', [key])).toEqual([]);
      },
    });
    expect(points).toEqual([
      'after the claim',
      'before a request leaves',
      'before the answer is saved',
      'after the answer is saved',
    ]);
    expect(counts).toEqual(expected);
  });

  it('crashes a job, whose caller never gets an answer from a crashed attempt', async () => {
    const answered: string[] = [];
    const points = await crashEverywhere(app.nest, {
      send: async ({ key }) => {
        const pay = () => app.nest.get(Payments).pay(key);
        await app.nest.get(Idempotency).run({ scope: 'jobs', key }, pay);
        answered.push(key);
      },
      check: ({ key }) => expect([...charges.values()]).toContain(key),
    });
    // Longer than an answer is held for a store that does not respond.
    if (platform === 'express') await sleep(2100);
    expect(answered).toHaveLength(points.length + 1);
  });

  it('crashes parallel phases', async () => {
    const phases = app.nest.get(Phases);
    const leg = async (order: string, name: string) => {
      await phases.transaction(`${name} created`, () => app.nest.get(Payments).insert(order));
      await phases.call(name, ({ key }) => charge(key, order));
    };
    const points = await crashEverywhere(app.nest, {
      send: ({ key }) =>
        app.nest
          .get(Idempotency)
          .run({ scope: 'jobs', key }, () => Promise.all([leg(key, 'card'), leg(key, 'wallet')])),
      check: async ({ key }) => {
        const rows = await app.dataSource.query('SELECT * FROM payments WHERE id = $1', [key]);
        expect(rows).toHaveLength(2);
        expect([...charges.values()].filter((order) => order === key)).toHaveLength(2);
      },
    });
    expect(points).toHaveLength(11);
  });

  it('waits for no settling time on a rail without keys', async () => {
    const points = await crashEverywhere(app.nest, {
      prepare: () => new Provider(false),
      send: ({ key, intent: { charge, inquire } }) =>
        app.nest
          .get(Idempotency)
          .run({ scope: 'jobs', key }, () =>
            app.nest.get(Phases).call('payout', charge, { inquire }),
          ),
      check: ({ intent, answer }) => expect(intent.ledger).toEqual([answer]),
    });
    expect(points).toContain('before the call "payout"');
  });

  it('does not pass a request that started no operation', async () => {
    await expect(paysOnce('/unguarded')).rejects.toThrow('started no operation');
  });
});
