import { type Parameter, plainArray, textArray } from '../postgres/parameters';
import type { Ownership, WriteProblem } from './operation';

/** The first three parameters of every statement that writes for owners. */
export function ownerParameters(ownerships: Ownership[]): Parameter[] {
  return [
    textArray(ownerships.map(({ scope }) => scope)),
    textArray(ownerships.map(({ key }) => key)),
    plainArray(ownerships.map(({ owner }) => owner)),
  ];
}

/** The one row that such a statement returns. */
export interface Problems {
  problems: Record<number, WriteProblem> | null;
}

/** The problem of each item, if it has one. */
export function problemsOf(
  items: unknown[],
  [{ problems }]: Problems[],
): (WriteProblem | undefined)[] {
  return items.map((_item, index) => problems?.[index]);
}
