import {
  type CallHandler,
  type ExecutionContext,
  HttpException,
  type INestApplication,
} from '@nestjs/common';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { map, type Observable, race, ReplaySubject, take, tap } from 'rxjs';
import type { Intent } from './intent';

/** What stands around a handler and can answer in its place, when the test says so. */
export class Interruptions {
  private readonly responses = new Map<unknown, ServerResponse>();
  private readonly deadlines = new Map<unknown, ReplaySubject<() => unknown>>();

  install(app: INestApplication): void {
    app.use((request: IncomingMessage, response: ServerResponse, next: () => void) => {
      this.responses.set(request.headers['x-intent'], response);
      next();
    });
    app.useGlobalInterceptors({ intercept: (context, next) => this.intercept(context, next) });
  }

  /** Closes the connection of the intent's latest request, and waits until the server knows. */
  async hangUp({ key }: Intent, client: AbortController): Promise<void> {
    const closed = once(this.responses.get(key)!, 'close');
    client.abort();
    await closed;
  }

  /** Lets the time of the intent's latest request run out. */
  timeOut({ key }: Intent, by: 'interceptor' | 'fallback' | 'middleware', status: number): void {
    if (by === 'middleware') return void this.responses.get(key)!.writeHead(status).end('Later');
    this.deadlines.get(key)!.next(() => {
      if (by === 'interceptor') throw new HttpException('Too slow', status);
      return { later: true };
    });
  }

  private intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const { headers } = context.switchToHttp().getRequest<IncomingMessage>();
    const deadline = new ReplaySubject<() => unknown>();
    this.deadlines.set(headers['x-intent'], deadline);
    const serialize = (): void => {
      const status = Number(headers['x-serializer-fails']);
      if (status) throw new HttpException('Cannot serialize', status);
    };
    const late = deadline.pipe(
      take(1),
      map((answer) => answer()),
    );
    return race(next.handle().pipe(tap(serialize)), late);
  }
}
