import type { CallHandler, ExecutionContext, NestInterceptor } from '@nestjs/common';
import { catchError, defaultIfEmpty, EMPTY, type Observable, of } from 'rxjs';

/** What lasts while a request passes the application's interceptors, perhaps several times. */
export interface Passage {
  /** It is a replay or a duplicate, and they get no value. */
  isAnswered: boolean;
  /** Ends the attempt that has failed, when an interceptor such as `retry()` subscribes again. */
  endAttempt?: () => Promise<void>;
}

const passages = new WeakMap<ExecutionContext, Passage>();

/** Comes before the application's interceptors, and gives Nest the value that they did not get. */
export const AROUND_OUTER_INTERCEPTORS: NestInterceptor = {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const passage: Passage = { isAnswered: false };
    passages.set(context, passage);
    return next.handle().pipe(
      // One that awaits the value, as with `firstValueFrom`, fails for the lack of it.
      catchError((error: Error) => {
        if (passage.isAnswered && error.name === 'EmptyError') return EMPTY;
        throw error;
      }),
      defaultIfEmpty(undefined),
    );
  },
};

/** Nothing if the application has no interceptors around the library's. */
export function passageOf(context: ExecutionContext): Passage | undefined {
  return passages.get(context);
}

/** Ends a replay or a duplicate, so that no `map` or `tap` on the way out runs for it. */
export function withoutValue(context: ExecutionContext): Observable<undefined> {
  const passage = passageOf(context);
  if (!passage) return of(undefined);
  passage.isAnswered = true;
  return EMPTY;
}
