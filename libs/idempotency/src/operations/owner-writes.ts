import { type Parameter, plainArray, textArray } from '../database/parameters';
import type { Result } from '../database/pipeline';
import type { Ownership, WriteProblem } from './operation';

/** The first three parameters of every statement that writes for owners. */
export function ownerParameters(ownerships: Ownership[]): Parameter[] {
  return [
    textArray(ownerships.map(({ scope }) => scope)),
    textArray(ownerships.map(({ key }) => key)),
    plainArray(ownerships.map(({ owner }) => owner)),
  ];
}

/** The problem of each item, if it has one, from the result of a fenced procedure. */
export function problemsOf(items: unknown[], { rows }: Result): (WriteProblem | undefined)[] {
  const [{ problems }] = rows as { problems: Record<number, WriteProblem> | null }[];
  return items.map((_item, index) => problems?.[index]);
}
