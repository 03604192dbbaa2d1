import { type Parameter, plainArray, textArray } from '../database/parameters';
import type { Ownership, WriteProblem } from './operation';

/** A row from a function that writes for owners. `item` counts from 1. */
export interface ProblemRow {
  item: number;
  problem: WriteProblem;
}

/** The first three parameters of every such function. */
export function ownerParameters(ownerships: Ownership[]): Parameter[] {
  return [
    textArray(ownerships.map(({ scope }) => scope)),
    textArray(ownerships.map(({ key }) => key)),
    plainArray(ownerships.map(({ owner }) => owner)),
  ];
}
