import { Injectable } from '@nestjs/common';
import { IdempotencyException } from './exceptions';
import { IdempotencyEvents } from '../core/events';
import type { OperationRequest } from '../core/operation';
import { ValueOperations } from '../core/value-operations';
import { CarriedError, type ErrorContent, uncarry } from './carried-error';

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
  constructor(
    private readonly operations: ValueOperations,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Runs the handler once. Pass what it throws through `present`. */
  run<T>(request: OperationRequest, dialect: ErrorDialect, handler: () => Promise<T>): Promise<T> {
    return this.operations.run(showingOriginals(request), () =>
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
    this.events.emit('refused', { code: error.code });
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
