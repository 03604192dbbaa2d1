import { HAS_SERVER } from '../support/database';
import { Sample } from '../support/sample';
import { finalReply } from '../support/sample-client';
import { until } from '../support/until';
import { payonce } from './payonce';

(HAS_SERVER ? describe : describe.skip)('the runbook', () => {
  let sample: Sample;
  const env = { BANK_SETTLE_MS: '3600000' };
  beforeAll(async () => void (sample = await Sample.start({ webhooks: false, env })));
  afterAll(() => sample.stop());

  const run = (...command: string[]) => payonce({ DATABASE_URL: sample.databaseUrl }, ...command);
  const json = async (...command: string[]) => JSON.parse((await run(...command, '--json')).stdout);

  it('leads from a parked payout, through the command line, to a completed one', async () => {
    const key = 'payout-1042';
    const account = sample.newAccount();
    await sample.sql(
      `INSERT INTO wallets (account_id, currency, balance) VALUES ('account-0', 'usd', 900)`,
    );

    // The bank pays, its response is lost, and its inquiries fail for two days.
    await sample.sandbox.arm(
      { kind: 'lose_response', on: 'transfer' },
      { kind: 'error_before', on: 'inquiry', times: 100_000 },
    );
    expect((await account.payOut(700, key)).body.code).toBe('idempotency_outcome_unknown');
    await sample.sql(`UPDATE idempotency_keys SET open_since = open_since - interval '2 days'`);
    await until(
      async () => (await sample.sql(`SELECT FROM idempotency_keys WHERE state = 'parked'`)).length,
    );

    // 1. Find it.
    const { items } = await json('keys', 'list', '--stuck');
    expect(items).toMatchObject([{ key, state: 'parked', entry: 'pay_out' }]);
    const operation = [items[0].scope, key];

    // 2. Read its phases.
    const { phases, content } = await json('keys', 'show', ...operation, '--content');
    const unknown = phases.find(({ status }: any) => status === 'unknown');

    // 3. Ask the provider.
    const [transfer] = await sample.sandbox.ledger({
      reference: content.results.payout_created.id,
    });
    const { id, reference, status } = transfer;

    // A mistake here is refused for the hour that a transfer may take to arrive: this bank has no keys.
    await sample.sql(`UPDATE idempotency_phases SET recorded_at = recorded_at - interval '55 min'`);
    const hasty = await json('keys', 'resolve', ...operation, unknown.name, '--never-made');
    expect(hasty.error.code).toBe('too_early');

    // 4. Record what happened.
    const result = JSON.stringify({ id, reference, status });
    const resolved = await run('keys', 'resolve', ...operation, unknown.name, '--result', result);
    expect(resolved.exitCode).toBe(0);

    // 5. See it completed.
    await until(async () => (await json('keys', 'show', ...operation)).state === 'completed');
    expect((await json('status')).operations).toMatchObject({ open: 0, parked: 0 });
    const retry = await finalReply(() => account.payOut(700, key));
    expect([retry.status, retry.body.status]).toEqual([201, 'paid']);
    expect(await sample.sandbox.ledger({ type: 'transfer' })).toHaveLength(1);
    expect(await account.balance()).toBe(200);
  });
});
