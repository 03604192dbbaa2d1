import {
  Catch,
  Controller,
  HttpException,
  Injectable,
  Post,
  Req,
  Res,
  UseFilters,
  UseInterceptors,
} from '@nestjs/common';
import { InjectRepository, TypeOrmModule } from '@nestjs/typeorm';
import { Idempotent } from 'payonce';
import { mergeMap } from 'rxjs';
import { Column, DataSource, Entity, PrimaryGeneratedColumn, Repository } from 'typeorm';
import { PLATFORMS } from '../support/app';
import { HAS_SERVER, queryAt } from '../support/database';
import { Gate, type Intent, perform } from './intent';
import { Interruptions } from './interruptions';
import { expectReplay, refusal, useSuite } from './suite';

@Entity('entries')
class Entry {
  @PrimaryGeneratedColumn()
  id!: number;

  @Column()
  intent!: string;

  @Column()
  note!: string;
}

@Injectable()
class Ledger {
  constructor(@InjectRepository(Entry) private readonly entries: Repository<Entry>) {}

  write(request, note: string) {
    return this.entries.save({ intent: request.headers['x-intent'], note });
  }
}

@Injectable()
class AuditInterceptor {
  constructor(private readonly ledger: Ledger) {}

  intercept(context, next) {
    const [request, response] = context.getArgs();
    const audit = async (value) => {
      if (!response.getHeader('Idempotent-Replayed')) await this.ledger.write(request, 'audit');
      return value;
    };
    return next.handle().pipe(mergeMap(audit));
  }
}

@Catch(HttpException)
class RecordingFilter {
  constructor(private readonly ledger: Ledger) {}

  async catch(error, host) {
    const [request, response] = host.getArgs();
    await this.ledger.write(request, 'filter');
    response.status(error.getStatus()).send({ recorded: true });
  }
}

@Controller('ledger')
@Idempotent({ transactional: true })
class LedgerController {
  constructor(private readonly ledger: Ledger) {}

  @Post()
  async write(@Req() request, @Res({ passthrough: true }) response?) {
    await this.ledger.write(request, 'handler');
    return perform(request, response);
  }

  @Post('sends')
  async sends(@Req() request, @Res() response) {
    await this.write(request, response);
  }

  @Post('audited')
  @UseInterceptors(AuditInterceptor)
  audited(@Req() request) {
    return this.write(request);
  }

  @Post('filtered')
  @UseFilters(RecordingFilter)
  filtered(@Req() request) {
    return this.write(request);
  }

  @Post('serializable')
  @Idempotent({ isolation: 'SERIALIZABLE' })
  serializable(@Req() request) {
    return this.write(request);
  }
}

const POOLS = [
  ['the default pools', {}, {}],
  ['one connection in all', { poolSize: 1 }, { connections: 0 }],
] as const;

describe.each(PLATFORMS)('a transactional handler on %s', (platform) => {
  describe.each(POOLS)('with %s', (pools, typeorm, idempotency) => {
    const interruptions = new Interruptions();
    const suite = useSuite({
      platform,
      idempotency,
      typeorm: { ...typeorm, entities: [Entry], synchronize: true },
      imports: [TypeOrmModule.forFeature([Entry])],
      controllers: [LedgerController],
      providers: [Ledger],
      configure: (app) => interruptions.install(app),
    });
    const { intent } = suite;
    const query = (text: string) => suite.app.nest.get(DataSource).query(text);
    const notesOf = async ({ key }: Intent) => {
      const entries = await suite.app.dataSource.manager.findBy(Entry, { intent: key });
      return entries.map(({ note }) => note).sort();
    };
    const firstRun =
      (behaviour) =>
      ({ run, response }) =>
        run === 1 ? behaviour(response) : { run };
    const fail = (status: number) => Promise.reject(new HttpException({ error: 'no' }, status));
    const breakCommit = () => query('INSERT INTO seats VALUES (1), (1)');

    async function expectRolledBackAndRetried(order: Intent, notes = ['handler']) {
      expect(await notesOf(order)).toEqual([]);
      expect(await order.retry()).toMatchObject({ status: 201, json: { run: 2 } });
      expect(await order.send()).toMatchObject({ replayed: true });
      expect(await notesOf(order)).toEqual(notes);
    }

    beforeAll(() => query('CREATE TABLE seats (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)'));

    it('commits a repository’s write and the answer in one transaction', async () => {
      const order = intent('/ledger');
      await expectReplay(order);
      expect(await notesOf(order)).toEqual(['handler']);
      // A savepoint has an id of its own, so the handler reads the top one.
      const other = intent('/ledger', () => query('SELECT pg_current_xact_id()::xid::text AS id'));
      const { json } = await other.send();
      const saved = `SELECT xmin::text AS id FROM idempotency_keys WHERE key = '${other.key}'`;
      expect(await query(saved)).toEqual(json);
    });

    it('commits when the handler sends its own response', async () => {
      const order = intent('/ledger/sends', ({ response }) => void response.send({ id: 1 }));
      await expectReplay(order);
      expect(await notesOf(order)).toEqual(['handler']);
    });

    it('rolls back on a throw, and the claim survives that', async () => {
      const order = intent(
        '/ledger',
        firstRun(() => JSON.parse('{')),
      );
      expect(await order.send()).toMatchObject({ status: 500 });
      expect(await order.send({ json: { other: 1 } })).toMatchObject(refusal(422, 'key_reused'));
      await expectRolledBackAndRetried(order);
    });

    it('rolls back when the handler sets or sends a 503', async () => {
      for (const [path, answer] of [
        ['/ledger', (response) => void response.status(503)],
        ['/ledger/sends', (response) => void response.status(503).send()],
      ] as const) {
        const order = intent(path, ({ response }) => answer(response));
        expect(await order.send()).toMatchObject({ status: 503 });
        expect(await notesOf(order)).toEqual([]);
      }
    });

    it('rolls back on a final 4xx, and saves that on its own', async () => {
      const order = intent('/ledger', () => fail(402));
      expect(await expectReplay(order)).toMatchObject({ status: 402 });
      expect(await notesOf(order)).toEqual([]);
    });

    it('has rolled back before a filter runs, whose own write stays', async () => {
      const order = intent('/ledger/filtered', () => fail(402));
      expect(await expectReplay(order)).toMatchObject({ json: { recorded: true } });
      expect(await notesOf(order)).toEqual(['filter']);
    });

    it.each([
      ['interceptor', 408],
      ['middleware', 503],
      ['middleware', 202],
    ] as const)(
      'rolls back when an outer %s answers %i, and refuses later writes',
      async (by, status) => {
        const gate = new Gate();
        const lateWrite = () =>
          query(`INSERT INTO entries (intent, note) VALUES ('${order.key}', 'late')`);
        const order = intent(
          '/ledger',
          firstRun(() => gate.opened.then(lateWrite)),
        );
        const sent = order.send();
        await order.started();
        interruptions.timeOut(order, by, status);
        const reply = await sent;
        gate.open();
        expect(reply.status).toBe(status);
        await expectRolledBackAndRetried(order);
      },
    );

    it('rolls back when the serializer fails', async () => {
      const order = intent('/ledger');
      const reply = await order.send({ headers: { 'x-serializer-fails': '500' } });
      expect(reply.status).toBe(500);
      await expectRolledBackAndRetried(order);
    });

    it('commits when the client has hung up', async () => {
      const [gate, client] = [new Gate(), new AbortController()];
      const order = intent('/ledger', () => gate.opened);
      const sent = order.send({ signal: client.signal }).catch(() => undefined);
      await order.started();
      await interruptions.hangUp(order, client);
      gate.open();
      await sent;
      expect(await order.retry()).toMatchObject({ status: 201, replayed: true });
      expect(await notesOf(order)).toEqual(['handler']);
    });

    it('turns the held response into 503 when the commit fails', async () => {
      const order = intent(
        '/ledger',
        firstRun(async (response) => {
          response.header('Location', '/entries/1').header('Set-Cookie', 'paid=1');
          return breakCommit();
        }),
      );
      const reply = await order.send();
      expect(reply).toMatchObject(refusal(503, 'store_unavailable'));
      expect(reply.headers['retry-after']).toBe('1');
      for (const name of ['location', 'set-cookie', 'etag']) {
        expect(reply.headers).not.toHaveProperty(name);
      }
      await expectRolledBackAndRetried(order);
    });

    it('does not report a success after a swallowed SQL error', async () => {
      const order = intent(
        '/ledger',
        firstRun(() => query('SELECT 1 / 0').catch(() => 'ok')),
      );
      expect(await order.send()).toMatchObject({ status: 503 });
      await expectRolledBackAndRetried(order);
    });

    it('lets an outer interceptor join on the way out', async () => {
      const order = intent('/ledger/audited', firstRun(breakCommit));
      expect(await order.send()).toMatchObject({ status: 503 });
      await expectRolledBackAndRetried(order, ['audit', 'handler']);
    });

    it('runs at the isolation level that it names', async () => {
      const order = intent('/ledger/serializable', () => query('SHOW transaction_isolation'));
      expect((await expectReplay(order)).json).toEqual([{ transaction_isolation: 'serializable' }]);
    });

    it('serves more requests at once than it has connections', async () => {
      const orders = Array.from({ length: 30 }, () => intent('/ledger/audited'));
      await Promise.all(orders.map((order) => expectReplay(order)));
      for (const order of orders) expect(await notesOf(order)).toEqual(['audit', 'handler']);
    });

    if (pools !== 'the default pools') return;

    (HAS_SERVER ? it : it.skip)(
      'shows others its claim, and none of its writes, while it runs',
      async () => {
        const gate = new Gate();
        const order = intent('/ledger', () => gate.opened);
        const sent = order.send();
        await order.started();
        const seen = await queryAt(
          suite.database.url,
          `SELECT (SELECT count(*)::int FROM idempotency_keys WHERE key = $1) AS claims,
                (SELECT count(*)::int FROM entries WHERE intent = $1) AS writes`,
          [order.key],
        );
        gate.open();
        await sent;
        expect(seen).toEqual([{ claims: 1, writes: 0 }]);
      },
    );
  });
});
