import type { CallHandler, ExecutionContext, NestInterceptor } from '@nestjs/common';
import {
  catchError,
  defaultIfEmpty,
  EMPTY,
  map,
  mergeAll,
  mergeMap,
  type Observable,
  of,
  toArray,
} from 'rxjs';
import type { Outcome } from '../core/answer';

/** What lasts while a request passes the application's interceptors, perhaps several times. */
export interface Passage {
  /** It is a replay or a duplicate, and they get no value. */
  isAnswered: boolean;
  /** Ends the attempt that has failed, when an interceptor such as `retry()` subscribes again. */
  endAttempt?: () => Promise<void>;
  /** Outside HTTP: they have ended, perhaps without unsubscribing from the handler. */
  isOver?: boolean;
  /** Outside HTTP: takes all that has come out of them, and gives what the caller gets instead. */
  finish?: (output: Outcome<unknown[]>) => Promise<Outcome<unknown[]>>;
}

const passages = new WeakMap<ExecutionContext, Passage>();

/** Comes before the application's interceptors, and gives Nest the value that they did not get. */
export const AROUND_OUTER_INTERCEPTORS: NestInterceptor = {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const passage: Passage = { isAnswered: false };
    passages.set(context, passage);
    const output = next.handle().pipe(
      // One that awaits the value, as with `firstValueFrom`, fails for the lack of it.
      catchError((error?: Error) => {
        if (passage.isAnswered && error?.name === 'EmptyError') return EMPTY;
        throw error as Error;
      }),
    );
    // An HTTP response is held later, behind the exception filters.
    const held = context.getType() === 'http' ? output : holdUntilFinished(output, passage);
    return held.pipe(defaultIfEmpty(undefined));
  },
};

/** Nothing if the application has no interceptors around the library's. */
export function passageOf(context: ExecutionContext): Passage | undefined {
  return passages.get(context);
}

/**
 * Ends a replay or a duplicate, so that no `map` or `tap` on the way out runs for it.
 *
 * @param replies Outside HTTP: what its caller gets, whatever the interceptors do.
 */
export function withoutValue(context: ExecutionContext, replies?: unknown[]): Observable<unknown> {
  const passage = passageOf(context);
  if (!passage) return of(...(replies ?? [undefined]));
  passage.isAnswered = true;
  if (replies) passage.finish = () => Promise.resolve({ failed: false, value: replies });
  return EMPTY;
}

function holdUntilFinished(output: Observable<unknown>, passage: Passage): Observable<unknown> {
  return output.pipe(
    toArray(),
    map((value): Outcome<unknown[]> => ({ failed: false, value })),
    catchError((error: unknown) => of<Outcome<unknown[]>>({ failed: true, error })),
    mergeMap(async (outcome) => {
      passage.isOver = true;
      const last = (await passage.finish?.(outcome)) ?? outcome;
      if (last.failed) throw last.error;
      return last.value;
    }),
    mergeAll(),
  );
}
