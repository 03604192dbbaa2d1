import { IdempotencySetupError } from './errors';

/** What an option must be: a test, and the same in words. */
export interface Rule {
  accepts: (value: unknown) => boolean;
  expected: string;
}

/** A rule for every option of `Options`. */
export type Rules<Options> = Record<keyof Options, Rule>;

/** The longest delay that a timer can hold: 24 days. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** The option is a boolean. */
export const BOOLEAN: Rule = {
  accepts: (value) => typeof value === 'boolean',
  expected: 'true or false',
};

/** The option is a function. */
export const FUNCTION: Rule = {
  accepts: (value) => typeof value === 'function',
  expected: 'a function',
};

/** The option is a whole number in a range. */
export function integer(min: number, max = MAX_TIMER_MS): Rule {
  return {
    accepts: (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
    expected: `a whole number from ${min} to ${max}`,
  };
}

/** The option is a string of a certain form. */
export function text(pattern: RegExp, expected: string): Rule {
  return { accepts: (value) => typeof value === 'string' && pattern.test(value), expected };
}

/** Returns the options that are set, or throws on the first wrong or unknown one. */
export function checkOptions<Options extends object>(
  place: string,
  options: Options,
  rules: Rules<Options>,
): Options {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw new IdempotencySetupError(`${place} has no option "${name}". It takes: ${known}.`);
    }
    const { accepts, expected } = rules[name as keyof Options];
    if (!accepts(value)) {
      throw new IdempotencySetupError(`The option "${name}" of ${place} must be ${expected}.`);
    }
  }
  return Object.fromEntries(given) as Options;
}
