import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { Refusal } from './reply';

/** Reads a body or a query as `type`, or refuses it with all that is wrong. */
export function parse<T extends object>(type: new () => T, input: unknown): T {
  const value = plainToInstance(type, input ?? {});
  const errors = validateSync(value, { whitelist: true, forbidNonWhitelisted: true });
  if (errors.length === 0) return value;
  const problems = errors.flatMap((error) => Object.values(error.constraints ?? {}));
  throw new Refusal(400, 'parameter_invalid', problems.join('; '));
}
