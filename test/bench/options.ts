import { Command, InvalidArgumentError, Option } from 'commander';

/** The contenders, with their names in tables. */
export const CONTENDERS = {
  none: 'No idempotency',
  recipe: 'Recipe',
  redis: 'Redis library',
  payonce: 'PayOnce',
};

/** The platforms, with their names in tables. */
export const PLATFORMS = { express: 'Express', fastify: 'Fastify' };

/** A contender's name on the command line. */
export type ContenderName = keyof typeof CONTENDERS;

/** A platform's name on the command line. */
export type Platform = keyof typeof PLATFORMS;

/** The command line, checked, with the defaults filled in. */
export interface BenchOptions {
  only: string[];
  platform: Platform[];
  contenders: ContenderName[];
  seconds: number;
  repeats: number;
  scale: number;
  list?: boolean;
  cpuProf?: boolean;
  write?: boolean;
}

/** Reads the command line. On a mistake it says what is wrong and ends the process. */
export function parseOptions(words: string[], sections: string[]): BenchOptions {
  return new Command('npm run bench --')
    .description('Prints Markdown tables on standard output, and progress on standard error.')
    .addOption(someOf('--only <names>', 'the sections to run', sections))
    .addOption(
      someOf('--platform <names>', 'some sections use only the first', Object.keys(PLATFORMS)),
    )
    .addOption(someOf('--contenders <names>', 'who runs head to head', Object.keys(CONTENDERS)))
    .option('--seconds <number>', 'the length of a run', positive, 1.25)
    .option('--repeats <number>', 'runs for each median', (text) => Math.ceil(positive(text)), 3)
    .option('--scale <number>', 'multiplies data sets and warm-ups, such as 0.01', positive, 1)
    .option('--list', 'names the sections')
    .option('--cpu-prof', "saves each contender's CPU profile in .data/profiles")
    .addOption(
      new Option('--write', 'updates docs/performance.md and its chart').conflicts([
        'contenders',
        'scale',
        'cpuProf',
      ]),
    )
    .parse(words, { from: 'user' })
    .opts<BenchOptions>();
}

/** An option that takes some of the known names, separated by commas. Default: all. */
export function someOf(flags: string, description: string, known: string[]): Option {
  return new Option(flags, description).default(known, known.join(',')).argParser((text) => {
    const names = text.split(',');
    if (names.every((name) => known.includes(name))) return [...new Set(names)];
    throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
  });
}

function positive(text: string): number {
  const number = Number(text);
  if (Number.isFinite(number) && number > 0) return number;
  throw new InvalidArgumentError('It must be a number above 0.');
}
