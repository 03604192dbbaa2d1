import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type OnModuleInit,
} from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { ServerResponse } from 'node:http';
import { Observable, type Subscriber } from 'rxjs';
import { Attempt, claim } from '../../core/attempt';
import { Runtime } from '../../core/runtime';
import { IdempotencyKeyReusedException } from '../exceptions';
import type { Handler } from '../handlers';
import { identify } from '../identify';
import { passageOf, withoutValue } from '../outer-interceptors';
import { type FastifyReply, FastifyResponder } from './fastify-responder';
import { HttpExchange, Refusals } from './http-exchange';
import { NodeResponder } from './node-responder';
import { type HttpRequest, parseKeyHeader, pickedFingerprint, requestFingerprint } from './request';
import type { Responder } from './responder';

const EXPOSE_HEADERS = 'access-control-expose-headers';

/** Runs HTTP requests as operations, on Express and on Fastify. */
@Injectable()
export class HttpTransport implements OnModuleInit {
  private onFastify = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly host: HttpAdapterHost,
  ) {}

  onModuleInit(): void {
    const adapter = this.host.httpAdapter as HttpAdapterHost['httpAdapter'] | undefined;
    if (adapter?.getType() !== 'fastify') return;
    this.onFastify = true;
    const fastify = adapter.getInstance<{ addHook(name: string, hook: unknown): void }>();
    fastify.addHook('onSend', FastifyResponder.hook);
  }

  /** Replays the request's answer, or runs its handler, or refuses it. */
  handle(context: ExecutionContext, next: CallHandler, handler: Handler): Observable<unknown> {
    const [request, response] = context.getArgs<[HttpRequest, unknown]>();
    const responder = this.onFastify
      ? new FastifyResponder(response as FastifyReply)
      : new NodeResponder(response as ServerResponse);
    const refusals = new Refusals(request, responder, this.runtime.events);
    const passage = passageOf(context);
    if (request.headers.origin && !passage?.endAttempt) exposeHeaders(responder);

    const serve = async (pipeline: Subscriber<unknown>): Promise<void> => {
      if (passage?.endAttempt) await passage.endAttempt();
      const { header } = handler.settings;
      const operation = await identify(handler, {
        request,
        context,
        key: () => parseKeyHeader(request.headers[header.toLowerCase()]),
        keyPlace: `the ${header} header`,
        fingerprint: (option) =>
          option ? pickedFingerprint(request, option.picked) : requestFingerprint(request),
      });
      const claimed = await claim(this.runtime, operation);

      // A timeout may have answered while the claim was on its way.
      const isAwaited = !pipeline.closed && !responder.raw.headersSent;
      if (claimed instanceof Attempt && isAwaited) {
        const exchange = new HttpExchange(claimed, responder, handler.route!, refusals);
        if (passage) passage.endAttempt = () => exchange.giveWay();
        return exchange.start(next, pipeline);
      }
      if (claimed instanceof Attempt) void claimed.end({ status: 503 });
      else if (isAwaited) {
        if (claimed.kind !== 'http') throw new IdempotencyKeyReusedException();
        responder.setHeader('idempotent-replayed', 'true');
        responder.replay(claimed);
      }
      if (pipeline.closed) return;
      responder.mute();
      withoutValue(context).subscribe(pipeline);
    };
    return new Observable((pipeline) => {
      serve(pipeline).catch((error: unknown) => pipeline.error(refusals.announce(error)));
    });
  }
}

/** Lets a page on another origin read our headers, if the application's CORS lets it in at all. */
function exposeHeaders(responder: Responder): void {
  const exposed = [responder.getHeader(EXPOSE_HEADERS) ?? [], 'Idempotent-Replayed', 'Retry-After'];
  responder.setHeader(EXPOSE_HEADERS, exposed.flat().join(', '));
}
