import type { Command } from 'commander';
import { IdempotencyAdmin, IdempotencyAdminError, type PageRequest } from '../../maintenance/admin';
import type { DeadLetters } from '../../maintenance/admin/dead-letters';
import { UsageError } from '../exit';
import type { Session } from '../session';
import { jsonLines, shorten, table } from '../text';
import { examples, irreversible, paged, pageLines } from './shared-options';

const ID = '5d1c0a52-7b0e-4c53-9d0b-2f6a1e8c3b47';

/** Adds the `payonce outbox` commands. */
export function addOutbox(program: Command, session: Session): void {
  const outbox = program.command('outbox').description('inspect dead letters, and send them again');
  const open = async (): Promise<DeadLetters> => (await session.get(IdempotencyAdmin)).deadLetters;

  paged(outbox.command('list'))
    .description('list dead letters, oldest first')
    .requiredOption('--dead', 'the messages that have failed too often')
    .option('--topic <topic>', 'only those of one topic')
    .addHelpText('after', examples('outbox list --dead --topic payment.captured'))
    .action(async (request: PageRequest & { topic?: string }) => {
      const page = await (await open()).list(request);
      const lines = pageLines(page, {
        ID: ({ id }) => id,
        TOPIC: ({ topic }) => topic,
        KEY: ({ key }) => key,
        'DEAD SINCE': ({ deadAt }) => deadAt,
        ATTEMPTS: ({ attempts }) => attempts,
        'LAST ERROR': ({ lastError }) => shorten(lastError),
      });
      session.print(page, lines);
    });

  outbox
    .command('show <id>')
    .description('show a dead letter and its last error')
    .option('--content', 'also its payload and headers, which may hold personal data')
    .addHelpText('after', examples(`outbox show ${ID} --content`))
    .action(async (id: string, options: { content?: boolean }) => {
      const deadLetters = await open();
      const letter = await deadLetters.find(id);
      if (!letter) throw IdempotencyAdminError.noDeadLetter();
      const content = options.content ? await deadLetters.content(id) : undefined;
      const facts = table([
        ['Topic', letter.topic],
        ['Key', letter.key],
        ['Attempts', letter.attempts],
        ['Created', letter.createdAt],
        ['Dead since', letter.deadAt],
        ['Last error', letter.lastError],
      ]);
      session.print(
        { ...letter, content },
        content ? [...facts, '', ...jsonLines(content)] : facts,
      );
    });

  outbox
    .command('retry [id]')
    .description('send a dead letter again')
    .option('--all', 'send every dead letter again')
    .option('--topic <topic>', 'with --all: only those of one topic')
    .addHelpText('after', examples(`outbox retry ${ID}`, 'outbox retry --all --topic payout.paid'))
    .action(async (id: string | undefined, { all, topic }: { all?: boolean; topic?: string }) => {
      if (id === undefined ? !all : all || topic !== undefined) {
        throw new UsageError('Give either the id of a dead letter, or --all.');
      }
      const deadLetters = await open();
      const retried = await (id === undefined
        ? deadLetters.retryAll({ topic })
        : deadLetters.retry(id).then(() => 1));
      session.print({ retried }, [`Due again, for the relay of a running instance: ${retried}.`]);
    });

  irreversible(outbox.command('discard <id>'))
    .description('delete a dead letter undelivered, so that its key moves on')
    .addHelpText('after', examples(`outbox discard ${ID} --yes`))
    .action(async (id: string) => {
      await (await open()).discard(id);
      session.print({ discarded: true }, ['The dead letter is deleted.']);
    });
}
