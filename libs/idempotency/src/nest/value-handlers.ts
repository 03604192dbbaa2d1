import { HttpException, Injectable } from '@nestjs/common';
import { runOnce } from '../core/attempt';
import { Runtime } from '../core/runtime';
import type { OperationRequest } from '../core/store';
import { IdempotencyException } from './exceptions';

/** The field by which a saved answer is known to be a carried error. This is a stored format. */
const CARRIED = 'payonce:carried';

/** What a transport's own kind of error says, as data. */
export interface ErrorContent {
  /** The HTTP status that it names, if any. */
  status: unknown;
  data: unknown;
}

/** Takes a transport's own error through the error policy, which knows errors by their status. */
class CarriedError extends HttpException {
  constructor(
    readonly original: Error,
    { status, data }: ErrorContent,
  ) {
    const named = Number.isInteger(status) && Number(status) >= 400 && Number(status) < 600;
    super({ [CARRIED]: data, message: original.message }, named ? Number(status) : 500);
  }
}

/** The error that the handler threw, or `rebuild`'s copy of it if this one is a saved answer. */
function uncarry(error: unknown, rebuild: (data: never) => Error): unknown {
  if (error instanceof CarriedError) return error.original;
  const response = error instanceof HttpException ? error.getResponse() : undefined;
  return typeof response === 'object' && CARRIED in response
    ? rebuild(response[CARRIED] as never)
    : error;
}

/** How a transport's callers expect errors. */
export interface ErrorDialect {
  /** Nothing for an error that is not of the transport's own kind. */
  read(error: unknown): ErrorContent | undefined;
  rebuild(data: never): Error;
  /** One of the library's refusals, in a form whose `code` reaches the caller. */
  refuse(refusal: IdempotencyException): Error;
}

/** What mutations and message handlers share: their answer is a value or an error. */
@Injectable()
export class ValueHandlers {
  constructor(private readonly runtime: Runtime) {}

  /** Runs the handler once. Pass what it throws through `present`. */
  run<T>(request: OperationRequest, dialect: ErrorDialect, handler: () => Promise<T>): Promise<T> {
    return runOnce(this.runtime, showingOriginals(request), () =>
      handler().catch((error: unknown) => {
        const content = dialect.read(error);
        throw content ? new CarriedError(error as Error, content) : error;
      }),
    );
  }

  /** The error as the application's filters, and then the caller, should get it. */
  present(error: unknown, dialect: ErrorDialect): unknown {
    if (!(error instanceof IdempotencyException)) {
      return uncarry(error, (data) => dialect.rebuild(data));
    }
    this.runtime.events.emit('refused', { code: error.code });
    return dialect.refuse(error);
  }
}

/** `saveIf` is asked about the error that the handler threw. */
function showingOriginals(request: OperationRequest): OperationRequest {
  const { saveIf } = request.settings;
  if (!saveIf) return request;
  const ask: typeof saveIf = ({ status, error }) =>
    saveIf({ status, error: error instanceof CarriedError ? error.original : error });
  return { ...request, settings: { ...request.settings, saveIf: ask } };
}
