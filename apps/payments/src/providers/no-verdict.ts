/**
 * A provider reports a status that is neither a success nor a refusal that this service knows.
 * Providers add statuses, and the money may have moved, so the outcome stays unknown.
 */
export class NoVerdictError extends Error {
  constructor({ id, status }: { id: string; status: string | null }) {
    super(`${id} is "${status}", which is no verdict. If that lasts, ask the provider.`);
  }
}
