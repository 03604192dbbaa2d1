import { HttpException } from '@nestjs/common';

/** The field by which a saved answer is known to be a carried error. This is a stored format. */
const CARRIED = 'payonce:carried';

/** What a transport's own kind of error says, as data. */
export interface ErrorContent {
  /** The HTTP status that it names, if any. */
  status: unknown;
  data: unknown;
}

/** Takes a transport's own error through the error policy, which knows errors by their status. */
export class CarriedError extends HttpException {
  constructor(
    readonly original: Error,
    { status, data }: ErrorContent,
  ) {
    const named = Number.isInteger(status) && Number(status) >= 400 && Number(status) < 600;
    super({ [CARRIED]: data, message: original.message }, named ? Number(status) : 500);
  }
}

/** The error that the handler threw, or `rebuild`'s copy of it if this one is a saved answer. */
export function uncarry(error: unknown, rebuild: (data: never) => Error): unknown {
  if (error instanceof CarriedError) return error.original;
  const response = error instanceof HttpException ? error.getResponse() : undefined;
  return typeof response === 'object' && CARRIED in response
    ? rebuild(response[CARRIED] as never)
    : error;
}
