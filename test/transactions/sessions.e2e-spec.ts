import { randomBytes } from 'node:crypto';
import { Completer } from 'payonce';
import { failureOf } from '../phases/rig';
import { queryAt } from '../support/database';
import { until } from '../support/until';
import { addReceipt, describeOnServer, fail, receiptsOf, unitsOf, useShop } from './units';

describeOnServer('a role and a search path with row-level security', () => {
  const role = `tenant_${randomBytes(4).toString('hex')}`;
  // Each statement gets a connection that has seen no change of role.
  const rig = useShop({ typeorm: { extra: { maxUses: 1 } } });
  const query = (text: string, values?: unknown[]) => rig.dataSource.query(text, values);
  const notes = () => query('SELECT author FROM tenant.notes WHERE key = $1', [rig.key]);
  const INSERT = 'INSERT INTO notes (key) VALUES ($1)';

  beforeAll(() =>
    query(`
      CREATE ROLE ${role};
      CREATE SCHEMA tenant;
      CREATE TABLE tenant.notes (key text, author text DEFAULT current_user);
      ALTER TABLE tenant.notes ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON tenant.notes USING (author = current_user);
      INSERT INTO tenant.notes VALUES ('secret', 'another');
      GRANT USAGE ON SCHEMA tenant TO ${role};
      GRANT ALL ON tenant.notes TO ${role};
      CREATE FUNCTION enter_tenant() RETURNS void LANGUAGE plpgsql AS $$
        BEGIN SET LOCAL ROLE ${role}; SET LOCAL search_path = tenant; END $$;
      CREATE FUNCTION add_note(key text) RETURNS void LANGUAGE plpgsql AS $$
        BEGIN PERFORM enter_tenant(); INSERT INTO notes (key) VALUES (key); END $$;
      CREATE FUNCTION check_role() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN ASSERT current_user = NEW.author; RETURN NULL; END $$;
      CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON tenant.notes INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION check_role()`),
  );
  afterAll(() =>
    queryAt(rig.database.url, `DROP OWNED BY ${role}; DROP ROLE ${role}`).catch(() => null),
  );

  describe.each([
    ['SET LOCAL', `SET LOCAL ROLE ${role}; SET LOCAL search_path = tenant`],
    [
      'set_config',
      `SELECT set_config('role', '${role}', true), set_config('search_path', '', true), set_config('search_path', 'tenant', true)`,
    ],
    ['a function', 'SELECT enter_tenant()'],
  ])('set by %s', (_, enter) => {
    async function work(run = query) {
      await run(enter);
      await run(INSERT, [rig.key]);
      await addReceipt(rig);
      expect(await run(`SELECT FROM notes WHERE key = 'secret'`)).toEqual([]);
    }

    it.each(unitsOf(rig))('hold in %s, before and after outbox.add', async (_, within) => {
      await within(() => work());
      await within(() => work());
      expect(await notes()).toEqual([{ author: role }]);
      expect(await receiptsOf(rig)).toBe(1);
    });

    it("let a plain handler's transaction commit with its mark", async () => {
      const handler = () =>
        rig.dataSource
          .transaction((manager) => work((...values) => manager.query(...values)))
          .then(fail);
      expect((await failureOf(rig.run(handler))).reason).toContain('Undone');
      expect((await failureOf(rig.run(handler))).code).toBe('idempotency_outcome_unknown');
      expect(await notes()).toEqual([{ author: role }]);
      expect(await receiptsOf(rig)).toBe(1);
    });
  });

  it.each([
    ['inside the one statement', () => query('SELECT add_note($1)', [rig.key])],
    [
      'for the session',
      async () => {
        const runner = rig.dataSource.createQueryRunner();
        await runner.query(`SET ROLE ${role}; SET search_path = tenant`);
        await runner.query(INSERT, [rig.key]).finally(() => runner.release());
      },
    ],
  ])('set %s let a plain write commit with its mark', async (_, write) => {
    await rig.interrupt(write);
    expect((await failureOf(rig.run(write))).code).toBe('idempotency_outcome_unknown');
    expect(await notes()).toEqual([{ author: role }]);
  });
});

describeOnServer("the session's idle_in_transaction_session_timeout", () => {
  describe.each([
    ['5s', '5s'],
    ['10min', '1min'],
  ])('of %s', (given, expected) => {
    const rig = useShop({
      typeorm: { extra: { options: `-c idle_in_transaction_session_timeout=${given}` } },
    });

    it.each(unitsOf(rig))(`is ${expected} in %s`, async (_, within) => {
      await within(() =>
        rig.dataSource.query(
          `INSERT INTO effects (key, what) VALUES ($1, current_setting('idle_in_transaction_session_timeout'))`,
          [rig.key],
        ),
      );
      expect(await rig.effects()).toEqual([expected]);
    });
  });
});

describeOnServer('a data source that is destroyed and initialised again', () => {
  const rig = useShop({ idempotency: { completer: { intervalMs: 20 } } });
  const reconnect = async () =>
    void (await rig.dataSource.destroy(), await rig.dataSource.initialize());

  it.each(unitsOf(rig))('serves %s, which still rolls back', async (_, within) => {
    await reconnect();
    await failureOf(within(() => rig.write('undone').then(fail)));
    await within(() => rig.write('kept').then(() => addReceipt(rig)));
    expect(await rig.effects()).toEqual(['kept']);
    expect(await receiptsOf(rig)).toBe(1);
  });

  it("lets outbox.add find the application's very first transaction", async () => {
    await reconnect();
    await rig.dataSource.transaction(() => addReceipt(rig));
    expect(await receiptsOf(rig)).toBe(1);
  });

  it('gives 503 meanwhile, and then has the completer go on, under the new settings', async () => {
    let isDown = true;
    await failureOf(
      rig.runResumable(async () => {
        await rig.step('created');
        if (isDown) fail();
        await rig.step('settled');
      }),
    );
    await rig.dataSource.destroy();
    const meanwhile = await failureOf(rig.run(() => 'ran', { key: 'meanwhile' }));
    expect(meanwhile.code).toBe('idempotency_store_unavailable');
    await rig
      .get(Completer)
      .runOnce()
      .catch(() => null);

    await rig.dataSource.setOptions({ applicationName: 'rotated' }).initialize();
    isDown = false;
    await rig.age(60_000);
    await until(async () => (await rig.effects()).includes('settled'));
    const stale = `SELECT FROM pg_stat_activity WHERE datname = current_database()
      AND backend_type = 'client backend' AND application_name <> 'rotated'`;
    await until(async () => (await rig.dataSource.query(stale)).length === 0, 5000);
    expect(await rig.effects()).toEqual(['created', 'settled']);
  });
});
