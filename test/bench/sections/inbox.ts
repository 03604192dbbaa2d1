import { randomUUID } from 'node:crypto';
import { Inbox } from 'payonce';
import { DataSource } from 'typeorm';
import { startInstance } from '../events/instance';
import { CPU_COLUMNS, interleave, type Pace, paceCells, paceOf } from '../events/pace';
import type { Rig } from '../harness/rig';
import type { Table } from '../report/table';
import type { Section } from './section';

const EVENTS: Table = {
  name: 'inbox',
  subjects: ['Events'],
  figures: ['Events a second', ...CPU_COLUMNS],
};

const CALLERS = 64;
const CREDIT = 'INSERT INTO credits VALUES ($1)';

/** `Inbox.once` around one insert, beside that insert in one of TypeORM's transactions. */
export const INBOX: Section = {
  name: 'inbox',
  title: 'The inbox',
  async *measure(rig) {
    await using database = await rig.createDatabase();
    await using instance = await startInstance(database.url, {});
    const [dataSource, inbox] = [instance.get(DataSource), instance.get(Inbox)];
    await dataSource.query('CREATE TABLE credits (id text PRIMARY KEY)');

    const plain = (id: string): Promise<unknown> =>
      dataSource.transaction((manager) => manager.query(CREDIT, [id]));
    const once = (id: string): Promise<unknown> =>
      inbox.once({ consumer: 'bench', id }, (manager) => manager.query(CREDIT, [id]));
    const length = rig.scaled(6000);
    let ids: string[] = [];
    const newIds = (): string[] => (ids = Array.from({ length }, () => randomUUID()));
    const paces = await interleave(rig, {
      'Without the inbox': () => handleAll(rig, newIds(), plain),
      New: () => handleAll(rig, newIds(), once),
      Duplicates: () => handleAll(rig, ids, once),
    });

    const [{ count }] = await dataSource.query<{ count: string }[]>('SELECT count(*) FROM credits');
    const expected = 2 * length * rig.options.repeats;
    if (Number(count) !== expected) throw new Error(`There are ${count} credits, not ${expected}.`);
    for (const [name, pace] of paces) yield { table: EVENTS, cells: [name, ...paceCells(pace)] };
  },
};

function handleAll(
  rig: Rig,
  ids: string[],
  handle: (id: string) => Promise<unknown>,
): Promise<Pace> {
  const shared = ids.values();
  const call = async (): Promise<void> => {
    for (const id of shared) await handle(id);
  };
  return paceOf(rig, ids.length, () => Promise.all(Array.from({ length: CALLERS }, call)));
}
