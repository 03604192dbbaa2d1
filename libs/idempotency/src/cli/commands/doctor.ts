import type { Command } from 'commander';
import { Migrator } from '../../postgres/migrations/migrator';
import { diagnose } from '../diagnosis';
import { readServerFacts } from '../doctor.store';
import { EXIT } from '../exit';
import type { Session } from '../session';
import { table } from '../text';
import { examples } from './shared-options';

/** Adds `payonce doctor`. */
export function addDoctor(program: Command, session: Session): void {
  program
    .command('doctor')
    .description("name what would break the promises; run it as the application's role")
    .addHelpText('after', examples('doctor', 'doctor --schema billing --json'))
    .action(async () => {
      const database = await session.database();
      const version = await new Migrator(database).version();
      const findings = diagnose(await readServerFacts(database), version);
      if (findings.some(({ level }) => level === 'problem')) session.exitCode = EXIT.refused;
      session.print(
        { findings },
        table(findings.map(({ level, check, message }) => [level, check, message ?? ''])),
      );
    });
}
