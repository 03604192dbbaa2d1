import {
  type CallHandler,
  Controller,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  Param,
  Post,
  Req,
  UseInterceptors,
} from '@nestjs/common';
import { Idempotent, Inbox, Phases } from 'payonce';
import { lastValueFrom, of } from 'rxjs';
import { DataSource, type QueryRunner } from 'typeorm';
import { failureOf } from '../phases/rig';
import { until } from '../support/until';
import { addReceipt, describeOnServer, Effect, fail, receiptsOf, unitsOf, useShop } from './units';

/** How the interceptor ends its transaction. The response waits for it. */
let end: (runner: QueryRunner) => unknown;

const commit = (runner: QueryRunner) => runner.commitTransaction().finally(() => runner.release());
const rollBack = (runner: QueryRunner) =>
  runner.rollbackTransaction().finally(() => runner.release());
const failToCommit = (runner: QueryRunner) =>
  runner.query('INSERT INTO seats VALUES (1), (1)').then(() => commit(runner));

@Injectable()
class InTransaction implements NestInterceptor {
  constructor(private readonly dataSource: DataSource) {}

  async intercept(context: ExecutionContext, next: CallHandler) {
    const runner = this.dataSource.createQueryRunner();
    await runner.startTransaction();
    context.switchToHttp().getRequest().runner = runner;
    const value = await lastValueFrom(next.handle()).catch(async (error) => {
      await rollBack(runner);
      throw error;
    });
    await end(runner);
    return of(value);
  }
}

@Controller()
@UseInterceptors(InTransaction)
class Orders {
  constructor(private readonly phases: Phases) {}

  @Post('plain/:key')
  @Idempotent()
  plain(@Req() { runner }: any, @Param('key') key: string) {
    return runner.manager.save(Effect, { key, what: 'order' });
  }

  @Post('repeatable/:key')
  @Idempotent({ repeatable: true })
  repeatable(@Req() request: unknown, @Param('key') key: string) {
    return this.plain(request, key);
  }

  @Post('transactional/:key')
  @Idempotent({ transactional: true })
  transactional(@Req() request: unknown, @Param('key') key: string) {
    return this.plain(request, key);
  }

  @Post('phase/:key')
  @Idempotent()
  phase(@Req() request: unknown, @Param('key') key: string) {
    return this.phases.transaction('work', () => this.plain(request, key));
  }
}

describeOnServer("a transaction of the application's own", () => {
  const rig = useShop({ controllers: [Orders] });
  const row = (what: string) => ({ key: rig.key, what });
  const post = (route: string) => rig.app.post(`/${route}/${rig.key}`, rig.key);
  const isReplay = (response: Response) => response.headers.has('idempotent-replayed');
  const postOnceFree = (route: string) =>
    until(() => post(route).then((response) => response.status !== 409 && response));

  async function byHand(work: (runner: QueryRunner) => Promise<unknown>) {
    const runner = rig.dataSource.createQueryRunner();
    await runner.startTransaction();
    await work(runner).then(
      () => commit(runner),
      (error) => rollBack(runner).then(() => Promise.reject(error)),
    );
  }

  beforeAll(() =>
    rig.dataSource.query('CREATE TABLE seats (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)'),
  );
  beforeEach(() => void (end = commit));

  describe.each(['plain', 'repeatable', 'transactional'])(
    'in an interceptor around a %s handler',
    (route) => {
      async function expectRetryToRun() {
        end = commit;
        const retry = await postOnceFree(route);
        expect([retry.status, isReplay(retry)]).toEqual([201, false]);
        expect(await rig.effects()).toEqual(['order']);
      }

      /** Resolves to the runner, which is still open when the client has its response. */
      async function respondFirst() {
        let open!: QueryRunner;
        end = (runner) => (open = runner);
        expect((await post(route)).status).toBe(201);
        end = commit;
        expect((await post(route)).status).toBe(409);
        expect(await rig.operation()).toMatchObject({ answer: null });
        return open;
      }

      it('is replayed after a commit before the response', async () => {
        const [first, second] = [await post(route), await post(route)];
        expect([first.status, isReplay(second)]).toEqual([201, true]);
        expect(await second.json()).toEqual(await first.json());
        expect(await rig.effects()).toEqual(['order']);
      });

      it('has its answer saved only by a commit that comes after the response', async () => {
        await commit(await respondFirst());
        expect(isReplay(await postOnceFree(route))).toBe(true);
        expect(await rig.effects()).toEqual(['order']);
      });

      it.each([
        ['a commit that fails', failToCommit, 500],
        ['a rollback', rollBack, 201],
      ])('runs again after %s before the response', async (_, how, status) => {
        end = how;
        expect((await post(route)).status).toBe(status);
        await expectRetryToRun();
      });

      it.each([
        ['a commit that fails', (runner: QueryRunner) => failureOf(failToCommit(runner))],
        ['a rollback', rollBack],
        [
          'a commit that follows a failed statement',
          (runner: QueryRunner) =>
            failureOf(runner.query('SELECT 1 / 0')).then(() => commit(runner)),
        ],
      ])('runs again after %s after the response', async (_, how) => {
        await how(await respondFirst());
        await expectRetryToRun();
      });
    },
  );

  it('in an interceptor keeps a phase that writes in it from being recorded', async () => {
    expect((await post('phase')).status).toBeGreaterThanOrEqual(500);
    expect(await rig.operation()).toMatchObject({
      answer: null,
      last_error: expect.stringContaining('another transaction that is still open'),
    });
    expect([await rig.records(), await rig.effects()]).toEqual([[], []]);
  });

  describe('on a hand-made query runner', () => {
    it('commits or rolls back together with outbox.add', async () => {
      await failureOf(byHand(() => addReceipt(rig).then(fail)));
      expect(await receiptsOf(rig)).toBe(0);
      await byHand(() => addReceipt(rig));
      expect(await receiptsOf(rig)).toBe(1);
    });

    it('is still found by outbox.add after a savepoint and an unrelated save', async () => {
      await byHand(async (runner) => {
        await runner.startTransaction();
        await runner.commitTransaction();
        await rig.dataSource.manager.save(Effect, row('unrelated'));
        await addReceipt(rig);
      });
      expect(await receiptsOf(rig)).toBe(1);
    });

    it('is not taken for open by outbox.add once it has ended', async () => {
      const runner = rig.dataSource.createQueryRunner();
      await runner.startTransaction();
      await commit(runner);
      await expect(addReceipt(rig)).rejects.toThrow('needs an open transaction');
    });

    const receive = (work: () => unknown) =>
      rig.get(Inbox).once({ consumer: 'tests', id: rig.key }, work);

    it('is refused around inbox.once, so that the event is not lost', async () => {
      await expect(byHand(() => receive(fail))).rejects.toThrow('Call it first');
      expect(await receive(() => 'ran')).toEqual({ duplicate: false, value: 'ran' });
    });

    it('is refused inside inbox.once, if it was begun where the caller cannot be traced', async () => {
      const runner = rig.dataSource.createQueryRunner();
      await runner.connect().then(() => runner.startTransaction());
      const attempt = receive(() => runner.manager.insert(Effect, row('lost')));
      await expect(attempt).rejects.toThrow('another transaction that is still open');
      await rollBack(runner);
      expect(await receive(() => 'ran')).toEqual({ duplicate: false, value: 'ran' });
    });
  });

  describe.each(unitsOf(rig))('and %s', (_, within) => {
    let runner: QueryRunner;
    beforeEach(() => void (runner = rig.dataSource.createQueryRunner()));
    afterEach(() => runner.release());

    it('commit a message together, where a hand-made runner is inside', async () => {
      await within(async () => {
        await failureOf(byHand(() => addReceipt(rig).then(fail)));
        await byHand(() => addReceipt(rig));
      });
      expect(await receiptsOf(rig)).toBe(1);
    });

    it('count the writes of a runner that was connected earlier as effects', async () => {
      await runner.query(`SET application_name = 'tenant'`);
      const work = async () => {
        await runner.query(
          `INSERT INTO effects (key, what) VALUES ($1, current_setting('application_name'))`,
          [rig.key],
        );
        fail();
      };
      await failureOf(within(work));
      expect((await failureOf(within(work))).code).toBe('idempotency_outcome_unknown');
      expect(await rig.effects()).toEqual(['tenant']);
    });

    it('let a runner that was made earlier, but not connected, join', async () => {
      await failureOf(within(() => runner.manager.save(Effect, row('undone')).then(fail)));
      await within(() => runner.manager.save(Effect, row('kept')));
      expect(await rig.effects()).toEqual(['kept']);
    });
  });
});
