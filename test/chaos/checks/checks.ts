import { answersKept, answersTrue, oneAnswer } from './answers';
import type { Evidence } from './evidence';
import { nothingOpen, parkedExplained } from './leftovers';
import { movedOnce, recordedAsMoved, walletsAddUp } from './money';
import { interruptedExplained, plainAnswersTrue, plainEffectsOnce, plainFinished } from './plain';

const CHECKS = {
  'Nothing charged, refunded or paid out twice': movedOnce,
  'No charge without its payment, nor the reverse': recordedAsMoved,
  'One answer for one key': oneAnswer,
  'No acknowledged answer lost': answersKept,
  'Every answer true': answersTrue,
  'Each wallet credited once': walletsAddUp,
  'Nothing left open': nothingOpen,
  'Anything parked explained': parkedExplained,
  'No effect of a plain handler twice': plainEffectsOnce,
  'Every answer of a plain handler true': plainAnswersTrue,
  'Every plain handler answered or interrupted': plainFinished,
  'Anything interrupted explained': interruptedExplained,
  'No instance failed by itself': ({ mishaps }) => mishaps,
} satisfies Record<string, (evidence: Evidence) => Iterable<string>>;

/** The breaches that each check has found. */
export type Findings = [check: keyof typeof CHECKS, breaches: string[]][];

/** Runs every check. */
export function check(evidence: Evidence): Findings {
  return Object.entries(CHECKS).map(([name, find]) => [name, [...find(evidence)]]) as Findings;
}

/** How many breaches there are in all. */
export function countBreaches(findings: Findings): number {
  return findings.reduce((sum, [, breaches]) => sum + breaches.length, 0);
}
