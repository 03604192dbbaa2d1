/** The longest key, scope or id. */
export const MAX_KEY_LENGTH = 255;

/** What a template literal makes of a missing value, as a word of its own. */
const MISSING_VALUE = /(?<![a-zA-Z\d])(undefined|null|NaN)(?![a-zA-Z\d])|\[object \w+\]/;

/** A scope, an event id or a message key. A number and its digits are the same one. */
export type Identifier = string | number | bigint;

/** Why a value is no identifier, if it is none: stored as text, it could pass for another. */
export function identifierProblem(value: unknown): string | undefined {
  if (typeof value === 'bigint') return identifierProblem(String(value));
  if (Number.isSafeInteger(value)) return undefined;
  if (typeof value === 'number') return 'is not an exact whole number';
  if (typeof value !== 'string') return `is ${value == null ? value : `of type ${typeof value}`}`;
  if (value === '') return 'is empty';
  if (value.length > MAX_KEY_LENGTH) return `has over ${MAX_KEY_LENGTH} characters`;
  if (value.includes('\0') || !value.isWellFormed()) return 'is not valid text';
  return undefined;
}

/** The same for a scope, which all who lack one would share if it held `undefined` or the like. */
export function scopeProblem(scope: unknown): string | undefined {
  const problem = identifierProblem(scope);
  if (problem) return problem;
  const missing = MISSING_VALUE.exec(String(scope))?.[0];
  return missing && `holds "${missing}", which stands for a missing value`;
}
