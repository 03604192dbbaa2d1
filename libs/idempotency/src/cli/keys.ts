import { type Command, Option } from 'commander';
import { readFileSync } from 'node:fs';
import {
  IdempotencyAdmin,
  IdempotencyAdminError,
  type InterruptedFilter,
  type OperationDetails,
  type OperationName,
  type OperationSummary,
  type PageRequest,
  type Resolution,
} from '../maintenance/admin';
import { examples, irreversible, paged } from './options';
import { EXIT, messageOf, type Session, UsageError } from './session';
import { jsonLines, pageLines, shorten, table } from './text';

const LISTS = ['stuck', 'parked', 'interrupted'] as const;

const NEXT = {
  completer: 'The completer of a running instance resumes it now.',
  client:
    'It has no @Resumable method, so it waits for a retry with the same key, or a redelivery.',
};

interface ResolveOptions {
  result?: string;
  resultFile?: string;
  neverMade?: boolean;
}

type ListOptions = PageRequest & { scope?: string } & {
  [List in (typeof LISTS)[number]]?: boolean;
};

type BulkOptions = InterruptedFilter & { interrupted?: boolean };

/** Adds the `payonce keys` commands. */
export function addKeys(program: Command, session: Session): void {
  const keys = program.command('keys').description('inspect operations, and move stuck ones on');
  addViews(keys, session);
  addChanges(keys, session);
}

function addViews(keys: Command, session: Session): void {
  paged(keys.command('list'))
    .description('list unfinished operations, oldest first')
    .option('--stuck', 'only those that are parked, interrupted, or open for over five minutes')
    .addOption(
      new Option('--parked', 'only those with phases that wait for an operator').conflicts('stuck'),
    )
    .addOption(
      new Option('--interrupted', 'only those that failed after an effect').conflicts([
        'stuck',
        'parked',
      ]),
    )
    .option('--scope <scope>', 'only those of one scope')
    .addHelpText(
      'after',
      examples('keys list --stuck', 'keys list --interrupted --scope account-7 --json'),
    )
    .action(async (options: ListOptions) => {
      const only = LISTS.find((name) => options[name]);
      const page = await (await session.get(IdempotencyAdmin)).list({ ...options, only });
      const lines = pageLines(page, {
        SCOPE: ({ scope }) => scope,
        KEY: ({ key }) => key,
        STATE: stateOf,
        EFFECT: ({ effect }) => effect,
        SINCE: ({ openSince, createdAt }) => openSince ?? createdAt,
        ATTEMPTS: ({ attempts }) => attempts,
        ENTRY: ({ entry }) => entry,
        'LAST ERROR': ({ lastError }) => shorten(lastError),
      });
      session.print(page, lines);
    });

  keys
    .command('show <scope> <key>')
    .description("show an operation's state, effect and phases")
    .option(
      '--content',
      'also its answer, arguments, results and error text, which may hold personal data',
    )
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

function stateOf({ state, running, paused }: OperationSummary): string {
  if (paused) return `${state}, paused`;
  return running ? `${state}, running` : state;
}

function describe(operation: OperationDetails): string[] {
  const facts = table([
    ['Scope', operation.scope],
    ['Key', operation.key],
    ['State', stateOf(operation)],
    ['Effect', operation.effect],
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

function addChanges(keys: Command, session: Session): void {
  const admin = (): Promise<IdempotencyAdmin> => session.get(IdempotencyAdmin);

  keys
    .command('retry <scope> <key>')
    .description('resume an operation now; it repeats nothing that is not safe to repeat')
    .addHelpText('after', examples('keys retry account-7 payout-1042'))
    .action(async (scope: string, key: string) => {
      await (await admin()).retry({ scope, key });
      session.print({ resumedBy: 'completer' }, [`The operation is due. ${NEXT.completer}`]);
    });

  keys
    .command('resolve <scope> <key> <phase>')
    .description('record what became of an unknown call, and resume its operation')
    .option('--result <json>', "what the call's function would have returned")
    .addOption(new Option('--result-file <path>', 'the same, from a file').conflicts('result'))
    .addOption(
      new Option('--never-made', 'it had no effect: send it again').conflicts([
        'result',
        'resultFile',
      ]),
    )
    .addHelpText(
      'after',
      examples(
        `keys resolve account-7 payout-1042 transfer --result '{"id":"tr_1","status":"paid"}'`,
        'keys resolve account-7 payout-1042 transfer --never-made',
      ),
    )
    .action(async (scope: string, key: string, phase: string, options: ResolveOptions) => {
      const resolution = resolutionOf(options);
      const resolved = await (await admin()).resolve({ scope, key }, phase, resolution);
      session.print(resolved, [`The call is resolved. ${NEXT[resolved.resumedBy]}`]);
    });

  oneOrInterrupted(keys, 'rerun')
    .description('let an interrupted operation run again, with its effects')
    .addHelpText(
      'after',
      examples(
        'keys rerun account-7 tip-1042 --yes',
        `keys rerun --interrupted --effect 'POST https://mail.example.com' --yes`,
      ),
    )
    .action(async (scope: string | undefined, key: string | undefined, options: BulkOptions) => {
      const { name, filter } = selectionOf(scope, key, options);
      if (name) {
        const resumption = await (await admin()).rerun(name);
        return session.print(resumption, [`It may run again. ${NEXT[resumption.resumedBy]}`]);
      }
      const count = await (await admin()).rerunInterrupted(filter);
      session.print({ count }, [`Operations that may run again: ${count}.`]);
    });

  oneOrInterrupted(keys, 'close')
    .description('end an operation that was put right by hand; its retries get 410')
    .addHelpText(
      'after',
      examples(
        'keys close account-7 payout-1042 --yes',
        'keys close --interrupted --effect write --yes',
      ),
    )
    .action(async (scope: string | undefined, key: string | undefined, options: BulkOptions) => {
      const { name, filter } = selectionOf(scope, key, options);
      if (name) {
        await (await admin()).close(name);
        return session.print({ closed: true }, ['The operation is closed.']);
      }
      const count = await (await admin()).closeInterrupted(filter);
      session.print({ count }, [`Operations closed: ${count}.`]);
    });

  irreversible(keys.command('erase <scope>'))
    .description("remove a scope's stored content; its keys go on refusing duplicates")
    .addHelpText('after', examples('keys erase account-7 --yes'))
    .action(async (scope: string) => {
      const { erased, left } = await (await admin()).erase(scope);
      if (left > 0) session.exitCode = EXIT.refused;
      const rest = ` Left, because they are running or unfinished: ${left}. Erase again once they have ended.`;
      session.print({ erased, left }, [`Operations erased: ${erased}.${left > 0 ? rest : ''}`]);
    });
}

/** Adds a command that takes one operation, or many interrupted ones. */
function oneOrInterrupted(keys: Command, name: string): Command {
  return irreversible(keys.command(`${name} [scope] [key]`))
    .option('--interrupted', 'in place of a scope and key: every interrupted operation')
    .option('--scope <scope>', 'with --interrupted: only those of one scope')
    .option('--effect <effect>', 'with --interrupted: only those with this effect, as listed');
}

/** A scope without its key must never be taken for all of that scope, or all of every scope. */
function selectionOf(
  scope: string | undefined,
  key: string | undefined,
  options: BulkOptions,
): { name?: OperationName; filter?: InterruptedFilter } {
  const given = Object.entries(options).filter(([name]) => name === 'scope' || name === 'effect');
  if (options.interrupted) {
    if (scope === undefined) return { filter: Object.fromEntries(given) };
  } else if (scope !== undefined && key !== undefined && given.length === 0) {
    return { name: { scope, key } };
  }
  throw new UsageError(
    'Give either a scope and a key, or --interrupted with any of --scope and --effect.',
  );
}

function resolutionOf({ result, resultFile, neverMade }: ResolveOptions): Resolution {
  if (neverMade) return { status: 'never_made' };
  if (result === undefined && resultFile === undefined) {
    throw new UsageError('Say what became of the call: --result, --result-file or --never-made.');
  }
  try {
    // The decoder drops the byte order mark that some editors write.
    const text = result ?? new TextDecoder().decode(readFileSync(resultFile!));
    return { status: 'found', result: JSON.parse(text, refuseRounding) };
  } catch (error) {
    throw new UsageError(`The result cannot be read as JSON: ${messageOf(error)}`);
  }
}

/** A provider's long id would silently become another one. */
function refuseRounding(name: string, value: unknown): unknown {
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  throw new Error(`"${name}" is too large for an exact number. Put it in quotes.`);
}
