import { type Command, Option } from 'commander';
import {
  IdempotencyAdmin,
  IdempotencyAdminError,
  type OperationDetails,
  type OperationSummary,
  type PageRequest,
} from '../../maintenance/admin';
import type { Session } from '../session';
import { jsonLines, shorten, table } from '../text';
import { examples, paged, pageLines } from './shared-options';

type ListOptions = PageRequest & { stuck?: boolean; parked?: boolean; scope?: string };

/** Adds the `payonce keys` commands that only read. */
export function addKeyViews(keys: Command, session: Session): void {
  paged(keys.command('list'))
    .description('list unfinished operations, oldest first')
    .option('--stuck', 'only those that are parked, or open for over five minutes')
    .addOption(new Option('--parked', 'only those that wait for an operator').conflicts('stuck'))
    .option('--scope <scope>', 'only those of one scope')
    .addHelpText('after', examples('keys list --stuck', 'keys list --scope account-7 --json'))
    .action(async ({ stuck, parked, ...request }: ListOptions) => {
      const admin = await session.get(IdempotencyAdmin);
      const page = await admin.list({
        ...request,
        only: stuck ? 'stuck' : parked ? 'parked' : undefined,
      });
      const lines = pageLines(page, {
        SCOPE: ({ scope }) => scope,
        KEY: ({ key }) => key,
        STATE: stateOf,
        'OPEN SINCE': ({ openSince }) => openSince,
        ATTEMPTS: ({ attempts }) => attempts,
        ENTRY: ({ entry }) => entry,
        'LAST ERROR': ({ lastError }) => shorten(lastError),
      });
      session.print(page, lines);
    });

  keys
    .command('show <scope> <key>')
    .description("show an operation's state, phases and last error")
    .option('--content', 'also its answer, arguments and results, which may hold personal data')
    .addHelpText('after', examples('keys show account-7 payout-1042 --content'))
    .action(async (scope: string, key: string, options: { content?: boolean }) => {
      const admin = await session.get(IdempotencyAdmin);
      const operation = await admin.find({ scope, key });
      if (!operation) throw IdempotencyAdminError.noOperation();
      const content = options.content ? await admin.content({ scope, key }) : undefined;
      const contentLines = content ? ['', ...jsonLines(content)] : [];
      session.print({ ...operation, content }, [...describe(operation), ...contentLines]);
    });
}

function stateOf({ state, running }: OperationSummary): string {
  return running ? `${state}, running` : state;
}

function describe(operation: OperationDetails): string[] {
  const facts = table([
    ['Scope', operation.scope],
    ['Key', operation.key],
    ['State', stateOf(operation)],
    ['Answer', operation.answered ? 'saved' : null],
    ['Entry', operation.entry],
    ['Attempts', operation.attempts],
    ['Created', operation.createdAt],
    ['Next attempt', operation.resumeAt],
    ['Expires', operation.expiresAt],
    ['Last error', operation.lastError],
  ]);
  if (operation.phases.length === 0) return facts;
  const phases = pageLines(
    { items: operation.phases, next: null },
    {
      PHASE: ({ name }) => name,
      KIND: ({ kind }) => kind,
      STATUS: ({ status }) => status,
      RECORDED: ({ recordedAt }) => recordedAt,
      SENDS: ({ sends }) => sends || null,
      'PROVIDER KEY': ({ providerKey }) => providerKey,
    },
  );
  return [...facts, '', ...phases];
}
