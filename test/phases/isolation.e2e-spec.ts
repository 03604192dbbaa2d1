import type { Isolation } from 'payonce';
import { Completer } from 'payonce';
import { HAS_SERVER } from '../support/database';
import { failureOf, useRig } from './rig';

const rig = useRig();

const setting = async (name: string) => (await rig.dataSource.query(`SHOW ${name}`))[0][name];
const level = (name: string, isolation?: Isolation) =>
  rig.phases.transaction(name, () => setting('transaction_isolation'), { isolation });
const raise = (code: string) =>
  rig.dataSource.query(`DO $$ BEGIN RAISE 'Raised' USING ERRCODE = '${code}'; END $$`);

describe('the isolation of a phase', () => {
  it("is its own, or else the handler's, or else the database's", async () => {
    const levels = async () => [await level('own', 'SERIALIZABLE'), await level('inherited')];
    expect(await rig.run(levels)).toEqual(['serializable', 'read committed']);
    expect(await rig.run(levels, { key: 'handler', isolation: 'REPEATABLE READ' })).toEqual([
      'serializable',
      'repeatable read',
    ]);
  });

  it("is still the handler's when the completer runs it", async () => {
    let resumed = false;
    const handler = async () => {
      await rig.step('created');
      if (!resumed) throw new Error('Interrupted');
      await rig.write(await level('settled'));
    };
    await failureOf(rig.runResumable(handler, { isolation: 'SERIALIZABLE' }));
    resumed = true;
    await rig.age(60_000);
    await rig.get(Completer).runOnce();
    expect(await rig.effects()).toEqual(['created', 'serializable']);
  });
});

it('has PostgreSQL end a phase after a minute of silence, and changes no session', async () => {
  const timeout = () => setting('idle_in_transaction_session_timeout');
  expect(await rig.run(() => rig.phases.transaction('silent', timeout))).toBe('1min');
  expect(await timeout()).toBe('0');
});

describe('a conflict', () => {
  it.each(['40001', '40P01'])('with the code %s runs the phase again', async (code) => {
    let tries = 0;
    const work = async () => {
      await rig.write(`try ${++tries}`);
      if (tries < 3) await raise(code);
    };
    await rig.run(() => rig.phases.transaction('contended', work));
    expect(await rig.effects()).toEqual(['try 3']);
  });

  it.each([
    ['that does not pass is given up after eight tries', '40001', 8],
    ['with a constraint is not tried again', '23505', 1],
  ])('%s, and never saved', async (_, code, tries) => {
    const work = jest.fn(() => raise(code));
    const attempt = rig.run(() => rig.phases.transaction('contended', work), {
      saveIf: () => true,
    });

    expect((await failureOf(attempt)).code).toBe(code);
    expect(work).toHaveBeenCalledTimes(tries);
    expect(await rig.run(() => rig.step('contended'))).toBe('contended');
  });

  it('with a deferred constraint takes the record with it', async () => {
    await rig.dataSource.query('CREATE TABLE seats (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
    const overbook = () => rig.dataSource.query('INSERT INTO seats VALUES (1), (1)');

    const { code } = await failureOf(rig.run(() => rig.phases.transaction('booked', overbook)));
    expect(code).toBe('23505');
    expect(await rig.records()).toEqual([]);
  });
});

(HAS_SERVER ? describe : describe.skip)('two operations at once', () => {
  /** Lets each of two callers go on only when both have come. Later callers pass. */
  function meeting() {
    const { promise, resolve } = Promise.withResolvers<void>();
    let arrived = 0;
    return () => (++arrived === 2 && resolve(), promise);
  }

  const both = <T>(work: (side: number) => Promise<T>, isolation?: Isolation) =>
    Promise.all(
      [0, 1].map((side) =>
        rig.run(() => rig.phases.transaction('moved', () => work(side), { isolation }), {
          key: `${rig.key}:${side}`,
        }),
      ),
    );

  it('overdraw no balance under SERIALIZABLE', async () => {
    const meet = meeting();
    const withdraw = async () => {
      const spent = (await rig.effects()).length > 0;
      await meet();
      return spent ? 'refused' : rig.write('withdrawn');
    };
    expect((await both(withdraw, 'SERIALIZABLE')).sort()).toEqual(['refused', 'withdrawn']);
    expect(await rig.effects()).toEqual(['withdrawn']);
  });

  it('both commit after a deadlock', async () => {
    const meet = meeting();
    const lock = (id: number) => rig.dataSource.query('SELECT pg_advisory_xact_lock($1)', [id]);
    await both(async (side) => {
      await rig.write(`side ${side}`);
      await lock(side);
      await meet();
      await lock(1 - side);
    });
    expect((await rig.effects()).sort()).toEqual(['side 0', 'side 1']);
  });
});
