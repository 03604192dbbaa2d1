import {
  BadRequestException,
  type CallHandler,
  ConflictException,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  UnprocessableEntityException,
} from '@nestjs/common';
import type { Request, Response } from 'express';
import { hash } from 'node:crypto';
import { mergeMap, type Observable, of } from 'rxjs';
import { type LockedKey, RecipeStore } from './recipe.store';

/** A request that the recipe has let through. */
export type RecipeRequest = Request & { locked: LockedKey };

/** The usual hand-written interceptor: one INSERT, a SELECT on conflict, one UPDATE. */
@Injectable()
export class RecipeInterceptor implements NestInterceptor {
  constructor(private readonly store: RecipeStore) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const http = context.switchToHttp();
    const request = http.getRequest<RecipeRequest>();
    const scope = String(request.headers['x-account']);
    const key = request.headers['idempotency-key'];
    if (typeof key !== 'string') throw new BadRequestException();
    const fingerprint = hash('sha256', JSON.stringify([request.method, request.url, request.body]));

    let locked = await this.store.insert(scope, key, fingerprint);
    if (!locked) {
      const existing = await this.store.find(scope, key);
      if (existing.fingerprint !== fingerprint) throw new UnprocessableEntityException();
      if (existing.status !== null) {
        http.getResponse<Response>().status(existing.status).header('Idempotent-Replayed', 'true');
        return of(existing.body);
      }
      locked = await this.store.takeOver(scope, key);
      if (!locked) throw new ConflictException();
    }

    request.locked = locked;
    return next.handle().pipe(
      mergeMap(async (body: unknown) => {
        if (!locked.isFinished) await this.store.finish(locked, body);
        return body;
      }),
    );
  }
}
