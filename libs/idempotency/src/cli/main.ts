#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { IdempotencyAdminError } from '../maintenance/admin';
import { IdempotencyScopeInvalidException } from '../nest/exceptions';
import { addDoctor } from './doctor';
import { addKeys } from './keys';
import { addMigrate } from './migrate';
import { addOutbox } from './outbox';
import { EXIT, messageOf, Session, UsageError } from './session';
import { addStatus } from './status';
import { printable } from './text';

const HELP = `
Environment:
  DATABASE_URL             the application's PostgreSQL database
  PAYONCE_ENCRYPTION_KEYS  its option "encryption": base64, newest first, with commas

Exit codes:
  0  done
  1  refused, not found, or doctor found a problem
  2  wrong usage
  3  failed: the database is unreachable, or its tables are of another version

Examples:
  payonce status
  payonce keys list --stuck
  payonce keys show account-7 8e03978e-40d5-43e8-bc93-6894a57f9324
  payonce outbox list --dead --json`;

/** Runs the command line, and resolves to its exit code. */
async function run(argv: string[]): Promise<number> {
  const program = new Command('payonce')
    .description("Look after PayOnce's operations, outbox and tables.")
    .option('--schema <name>', "the PostgreSQL schema of the tables (default: the connection's)")
    .option('--json', 'print JSON, for scripts')
    .addHelpText('after', HELP)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help for examples.')
    .exitOverride();
  const session = new Session(() => program.opts());

  addStatus(program, session);
  addKeys(program, session);
  addOutbox(program, session);
  addMigrate(program, session);
  addDoctor(program, session);

  try {
    await program.parseAsync(argv);
    return session.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    const { exitCode, ...failure } = failureOf(error);
    if (session.options().json) session.print({ error: failure }, []);
    console.error(`error: ${printable(failure.message)}`);
    return exitCode;
  } finally {
    await session.close();
  }
}

/** How a command ends that threw. */
interface Failure {
  exitCode: number;
  code: string;
  message: string;
}

/** Anything unforeseen counts as `failed`, which promises nothing about what was changed. */
function failureOf(error: unknown): Failure {
  if (error instanceof IdempotencyAdminError) {
    const { code, message } = error;
    return { exitCode: code === 'invalid' ? EXIT.usage : EXIT.refused, code, message };
  }
  if (error instanceof IdempotencyScopeInvalidException) {
    return { exitCode: EXIT.usage, code: 'invalid', message: messageOf(error.cause) };
  }
  return error instanceof UsageError
    ? { exitCode: EXIT.usage, code: 'invalid', message: error.message }
    : { exitCode: EXIT.failed, code: 'failed', message: messageOf(error) };
}

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

void run(process.argv).then((exitCode) => (process.exitCode = exitCode));
