import { Command, InvalidArgumentError, Option } from 'commander';
import { randomInt } from 'node:crypto';
import { someOf } from '../bench/options';
import { OUTAGES } from './faults/outages';
import { PROVIDER_FAULTS } from './faults/provider-faults';
import { type RouteName, ROUTES } from './routes';
import { type SabotageName, SABOTAGES } from './sabotages';

/** The exit code of a run that has proved nothing. That of a breach is 1. */
export const BROKEN_RUN = 2;

/** The command line, checked, with the defaults filled in. */
export interface ChaosOptions {
  seconds: number;
  operations: number;
  outages: number;
  seed: number;
  only: string[];
  routes: RouteName[];
  pace: number;
  checkEvery?: number;
  sabotage?: SabotageName;
}

/** Reads the command line. On a mistake it says what is wrong and ends the process. */
export function parseOptions(words: string[]): ChaosOptions {
  const faults = [...Object.keys(OUTAGES), ...Object.keys(PROVIDER_FAULTS)];
  const command = new Command('npm run chaos --')
    .description('Moves money under faults and then counts it. Ends with 1 on any breach.')
    .option('--seconds <number>', 'inject faults for at least this long', wholeNumber, 60)
    .option('--operations <number>', 'and until so many are answered', wholeNumber, 1)
    .option('--outages <number>', 'and until so many have struck', wholeNumber, 0)
    .option('--seed <number>', 'decides the faults and the clients', wholeNumber, randomInt(1e6))
    .addOption(someOf('--only <names>', 'the faults to inject', faults))
    .addOption(someOf('--routes <names>', 'the handlers that clients use', Object.keys(ROUTES)))
    .option('--pace <number>', 'divides the pauses between outages', aboveZero, 1)
    .option(
      '--check-every <seconds>',
      'settle and check on the way, and end at a breach',
      aboveZero,
    )
    .addOption(
      new Option('--sabotage <name>', 'take a defence away').choices(Object.keys(SABOTAGES)),
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode && BROKEN_RUN))
    .parse(words, { from: 'user' });
  const options = command.opts<ChaosOptions>();
  if (options.outages > 0 && !options.only.some((name) => name in OUTAGES)) {
    command.error(`--outages needs one of ${Object.keys(OUTAGES).join(', ')} in --only.`);
  }
  return options;
}

function aboveZero(text: string): number {
  if (wholeNumber(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be above 0.');
}

function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of at most nine digits.');
}
