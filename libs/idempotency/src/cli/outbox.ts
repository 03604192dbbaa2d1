import type { Command } from 'commander';
import { IdempotencyAdmin, IdempotencyAdminError, type PageRequest } from '../maintenance/admin';
import type { DeadLetters, Whose } from '../maintenance/admin/outbox-admin';
import { examples, irreversible, paged } from './options';
import { type Session, UsageError } from './session';
import { jsonLines, pageLines, shorten, table } from './text';

const ID = '5d1c0a52-7b0e-4c53-9d0b-2f6a1e8c3b47';
const CONSUMER = ['--consumer <name>', "only this consumer's copy"] as const;

/** Adds the `payonce outbox` commands. */
export function addOutbox(program: Command, session: Session): void {
  const outbox = program.command('outbox').description('inspect dead letters and consumers');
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
        CONSUMER: ({ consumer }) => consumer,
        'DEAD SINCE': ({ deadAt }) => deadAt,
        ATTEMPTS: ({ attempts }) => attempts,
        'LAST ERROR': ({ lastError }) => shorten(lastError),
      });
      session.print(page, lines);
    });

  outbox
    .command('show <id>')
    .description('show a dead letter and its last error')
    .option('--content', 'also its payload, headers and error text, which may hold personal data')
    .option(...CONSUMER)
    .addHelpText('after', examples(`outbox show ${ID} --content`))
    .action(async (id: string, options: Whose & { content?: boolean }) => {
      const deadLetters = await open();
      const letter = await deadLetters.find(id, options);
      if (!letter) throw IdempotencyAdminError.noDeadLetter();
      const content = options.content ? await deadLetters.content(id, options) : undefined;
      const facts = table([
        ['Topic', letter.topic],
        ['Key', letter.key],
        ['Consumer', letter.consumer],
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
    .option(...CONSUMER)
    .option('--all', 'send every dead letter again')
    .option('--topic <topic>', 'with --all: only those of one topic')
    .addHelpText('after', examples(`outbox retry ${ID}`, 'outbox retry --all --topic payout.paid'))
    .action(async (id: string | undefined, options: Whose & { all?: boolean; topic?: string }) => {
      const { all, topic } = options;
      if (id === undefined ? !all : all || topic !== undefined) {
        throw new UsageError('Give either the id of a dead letter, or --all.');
      }
      const deadLetters = await open();
      const retried = await (id === undefined
        ? deadLetters.retryAll(options)
        : deadLetters.retry(id, options).then(() => 1));
      session.print({ retried }, [`Due again, for the relay of a running instance: ${retried}.`]);
    });

  irreversible(outbox.command('discard <id>'))
    .description('delete a dead letter undelivered, so that its key moves on')
    .option(...CONSUMER)
    .addHelpText('after', examples(`outbox discard ${ID} --yes`))
    .action(async (id: string, options: Whose) => {
      await (await open()).discard(id, options);
      session.print({ discarded: true }, ['The dead letter is deleted.']);
    });

  outbox
    .command('consumers')
    .description('list the registered consumers, and what waits for each')
    .addHelpText('after', examples('outbox consumers'))
    .action(async () => {
      const items = await (await session.get(IdempotencyAdmin)).consumers.list();
      const lines = pageLines(
        { items, next: null },
        {
          CONSUMER: ({ consumer }) => consumer,
          TOPIC: ({ topic }) => topic ?? '(all)',
          RUNNING: ({ running }) => (running ? 'yes' : 'no'),
          WAITING: ({ waiting }) => waiting,
          REGISTERED: ({ registeredAt }) => registeredAt,
        },
      );
      session.print({ items }, lines);
    });

  irreversible(outbox.command('retire <consumer>'))
    .description('forget a consumer that no longer runs, and delete what waits for it')
    .option('--topic <topic>', 'only for one of its topics')
    .addHelpText('after', examples('outbox retire receipts --yes'))
    .action(async (consumer: string, options: { topic?: string }) => {
      const { consumers } = await session.get(IdempotencyAdmin);
      const { discarded } = await consumers.retire(consumer, options);
      session.print({ discarded }, [`Retired. Messages that it never got: ${discarded}.`]);
    });
}
