import type { AttemptContext } from './attempt-context';

/** Far more than a payment needs. Every resume reads all records, so a loop belongs elsewhere. */
export const MAX_PHASES = 1000;

const PHASE_NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** Why this phase may not start here, if it may not. */
export function brokenRule(
  { attempt, inEntry, phase: outer }: AttemptContext,
  name: string,
  work: unknown,
  inTransaction: boolean,
): string | undefined {
  const { progress, settings } = attempt;
  if (typeof name !== 'string' || !PHASE_NAME.test(name)) {
    return 'The name of a phase must be text of 1 to 200 characters, without control characters.';
  }

  const phase = `Phase "${name}"`;
  if (typeof work !== 'function') {
    return `${phase} needs a function as its second argument. A promise has already started, and would run again on every attempt.`;
  }
  if (outer?.kind === 'transaction') {
    return `${phase} was started inside the transaction "${outer.name}". A rollback cannot undo a foreign call or a record: move it before or after that transaction.`;
  }
  if (outer) {
    return `${phase} was started inside the call "${outer.name}". Phases do not nest: move it before or after that call.`;
  }
  if (settings.transactional) {
    return `${phase} was started in a handler with "transactional: true", whose one transaction leaves no room for phases. Remove that option.`;
  }
  if (inTransaction) {
    return `${phase} was started inside an open transaction. A phase commits or calls on its own: move it outside.`;
  }
  if (progress.closed) {
    return `${phase} was started after its handler had ended. Await every phase.`;
  }
  if (progress.thrown) {
    return `${phase} was started after "${progress.thrown.name}" had thrown, and that one may yet take effect. Let the error through, so that the retry resumes there.`;
  }
  if (progress.started.has(name)) {
    return `${phase} was started twice in one operation. Give each its own name, such as "${name}:" and an id.`;
  }
  if (progress.started.size >= MAX_PHASES) {
    return `${phase} is past the limit of ${MAX_PHASES} phases in one operation. Split the work into several operations.`;
  }
  if (progress.entered && !inEntry) {
    return `${phase} lies outside the operation's @Resumable method, where the completer would never run it. Move it inside.`;
  }
  return undefined;
}
