import { Command, CommanderError } from 'commander';
import { addDoctor } from './commands/doctor';
import { addKeyChanges } from './commands/key-changes';
import { addKeyViews } from './commands/key-views';
import { addMigrate } from './commands/migrate';
import { addOutbox } from './commands/outbox';
import { addStatus } from './commands/status';
import { EXIT, failureOf } from './exit';
import { Session } from './session';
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
export async function run(argv: string[]): Promise<number> {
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
  const keys = program.command('keys').description('inspect operations, and move stuck ones on');
  addKeyViews(keys, session);
  addKeyChanges(keys, session);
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
