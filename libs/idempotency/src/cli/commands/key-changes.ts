import { type Command, Option } from 'commander';
import { readFileSync } from 'node:fs';
import { IdempotencyAdmin, type Resolution } from '../../maintenance/admin';
import { EXIT, messageOf, UsageError } from '../exit';
import type { Session } from '../session';
import { examples, irreversible } from './shared-options';

const NEXT = {
  completer: 'The completer of a running instance resumes it now.',
  client: 'It has no @Resumable method, so only its client can resume it, with the same key.',
};

interface ResolveOptions {
  result?: string;
  resultFile?: string;
  neverMade?: boolean;
}

/** Adds the `payonce keys` commands that change operations. */
export function addKeyChanges(keys: Command, session: Session): void {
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

  irreversible(keys.command('close <scope> <key>'))
    .description('end an operation that was put right by hand; its retries get 410')
    .addHelpText('after', examples('keys close account-7 payout-1042 --yes'))
    .action(async (scope: string, key: string) => {
      await (await admin()).close({ scope, key });
      session.print({ closed: true }, ['The operation is closed.']);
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
