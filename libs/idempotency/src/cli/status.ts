import type { Command } from 'commander';
import { IdempotencyAdmin } from '../maintenance/admin';
import type { Session } from './session';
import { duration, table } from './text';
import { examples } from './options';

/** Adds `payonce status`. */
export function addStatus(program: Command, session: Session): void {
  program
    .command('status')
    .description('count what is unfinished')
    .addHelpText('after', examples('status', 'status --json'))
    .action(async () => {
      const admin = await session.get(IdempotencyAdmin);
      const operations = await admin.backlog();
      const outbox = await admin.outboxBacklog();
      const lines = table([
        ['Open operations', operations.open],
        ['Oldest open', operations.open > 0 ? duration(operations.oldestOpenMs) : null],
        ['Parked', operations.parked],
        ['Interrupted', operations.interrupted],
        ['Stuck', operations.stuck],
        ['Outbox lag', duration(outbox.lagMs)],
        ['Dead letters', outbox.deadLetters],
      ]);
      session.print({ operations, outbox }, lines);
    });
}
