import { randomUUID } from 'node:crypto';
import { Inbox, Phases } from 'payonce';
import { Records } from '../../libs/idempotency/src/core/records';
import type { UnitOfWork } from '../../libs/idempotency/src/postgres/transactions';

/** A defence that is taken away on purpose, to show that the checks notice. */
interface Sabotage {
  /** Runs in the database, once it has its tables. */
  sql?: string;
  /** Runs in each instance, before it starts. */
  patch?: () => void;
}

/** A sabotage's name on the command line. */
export type SabotageName =
  | 'no-fencing'
  | 'no-mark'
  | 'random-provider-key'
  | 'record-outside-transaction'
  | 'marker-outside-transaction';

/** Every sabotage. */
export const SABOTAGES: Record<SabotageName, Sabotage> = {
  // A takeover keeps the owner token, so nothing tells the old attempt from the new one.
  'no-fencing': {
    sql: `
      CREATE FUNCTION keep_owner() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        NEW.owner := OLD.owner;
        RETURN NEW;
      END $$;
      CREATE TRIGGER keep_owner BEFORE UPDATE OF owner ON idempotency_keys
      FOR EACH ROW EXECUTE FUNCTION keep_owner()`,
  },

  // Every mark seems to commit and none does, so a takeover cannot tell that an effect has happened.
  'no-mark': {
    sql: `
      CREATE FUNCTION drop_mark() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        RETURN NULL;
      END $$;
      CREATE TRIGGER drop_mark BEFORE INSERT ON idempotency_marks
      FOR EACH ROW EXECUTE FUNCTION drop_mark()`,
  },

  // With `repeatable`, since the watch would stop a repeat that has another key.
  'random-provider-key': {
    patch: () =>
      replace(Phases.prototype, 'call', (call) => {
        return function (this: Phases, name, work, options) {
          const unwatched = { ...options, repeatable: true };
          return call.call(this, name, (given) => work({ ...given, key: randomUUID() }), unwatched);
        } as Phases['call'];
      }),
  },

  'record-outside-transaction': {
    patch: () =>
      replace(Records.prototype, 'commitWith', () => {
        return async function (this: Records, unit, record) {
          await (unit as UnitOfWork).commit();
          await this.flush(record);
        };
      }),
  },

  // The marker commits first. The work then has a transaction of its own, under an id of no use.
  'marker-outside-transaction': {
    patch: () =>
      replace(Inbox.prototype, 'receive', (receive) => {
        return async function (this: Inbox, marker, work, options) {
          const marked = await receive.call(this, marker, () => undefined, options);
          if (marked.duplicate) return marked;
          return receive.call(this, { ...marker, ids: [randomUUID()] }, work, options);
        } as Inbox['receive'];
      }),
  },
};

function replace<Target extends object, Name extends keyof Target & string>(
  prototype: Target,
  name: Name,
  replacement: (original: Target[Name]) => Target[Name],
): void {
  if (typeof prototype[name] !== 'function') {
    throw new Error(
      `The sabotage no longer applies: ${prototype.constructor.name}.${name} is gone.`,
    );
  }
  prototype[name] = replacement(prototype[name]);
}
