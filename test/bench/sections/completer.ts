import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { post } from '../../support/app';
import { until } from '../../support/until';
import { Contender, type Entry } from '../harness/contender';
import { copyOperation } from '../harness/copy-operation';
import { ORDER } from '../harness/load';
import { progress } from '../harness/progress';
import type { Rig } from '../harness/rig';
import { checkEffects } from '../harness/run';
import { count, figure } from '../report/cells';
import type { Table } from '../report/table';
import type { Section } from './section';

const DRAINS: Table = {
  name: 'completer',
  subjects: ['Abandoned operations'],
  figures: ['Seconds', 'Operations a second', 'µs an operation'],
};

const BACKLOGS = [10_000, 100_000];
const TIMEOUT_MS = 1_800_000;
const POLL_MS = 50;

/** One instance that finishes the calls which a provider's outage left unknown. */
export const COMPLETER: Section = {
  name: 'completer',
  title: 'The completer on a backlog',
  async *measure(rig) {
    for (const backlog of BACKLOGS.map((size) => rig.scaled(size))) {
      progress(`${this.name}: a backlog of ${count(backlog)}`);
      await using database = await rig.createDatabase();
      const entry: Entry = { name: 'payonce', platform: 'fastify', databaseUrl: database.url };
      await abandon(rig, entry, backlog);
      const seconds = await drain(rig, entry, backlog);
      const figures = [seconds, backlog / seconds, (seconds * 1e6) / backlog].map(figure);
      yield { table: DRAINS, cells: [count(backlog), ...figures] };
    }
  },
};

async function abandon(rig: Rig, entry: Entry, backlog: number): Promise<void> {
  const outage = { options: { completer: false }, env: { PROVIDER: 'down' } };
  await using contender = await Contender.start(rig, { ...entry, ...outage });
  const headers = { 'x-account': 'acct_000' };
  const { status } = await post(`${contender.server.url}/calls/1`, randomUUID(), ORDER, {
    headers,
  });
  if (status !== 503) throw new Error(`A call to a provider that is down got ${status}.`);
  await until(() => contender.count('idempotency_keys WHERE lease_until IS NULL'));
  await copyOperation(contender.databaseUrl, backlog - 1, {});
  await contender.query(
    `UPDATE idempotency_keys SET resume_at = now() - random() * interval '1 h'`,
  );
  await contender.query('VACUUM ANALYZE');
  await rig.checkpoint();
}

async function drain(rig: Rig, entry: Entry, backlog: number): Promise<number> {
  await using contender = await Contender.start(rig, entry);
  const start = performance.now();
  await until(async () => {
    await sleep(POLL_MS, undefined, { signal: rig.signal });
    return (await contender.probe<{ runs: number }>('counts')).runs >= backlog;
  }, TIMEOUT_MS);
  const seconds = (performance.now() - start) / 1000;
  await checkEffects(contender, { runs: backlog, charges: backlog, payments: 0, keys: backlog });
  return seconds;
}
