import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type OnModuleInit,
} from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { ServerResponse } from 'node:http';
import { Observable } from 'rxjs';
import { IdempotencyKeyReusedException } from '../exceptions';
import { IdempotencyEvents } from '../../core/events';
import { Attempt } from '../../core/attempt';
import { Endings } from '../../core/endings';
import { checkKey, checkScope } from '../../core/key';
import { Operations, type Replay } from '../../core/operations';
import { type HandlerSettings, Settings } from '../settings';
import type { Handler } from '../handlers';
import { type FastifyReply, FastifyResponder } from './fastify-responder';
import { HttpExchange } from './http-exchange';
import type { HttpRequest } from './http-request';
import { parseKeyHeader } from './key-header';
import { NodeResponder } from './node-responder';
import { Refusals } from './refusals';
import { pickedFingerprint, requestFingerprint } from './request-fingerprint';
import type { Responder } from './responder';

const EXPOSE_HEADERS = 'access-control-expose-headers';

/** Runs HTTP requests as operations, on Express and on Fastify. */
@Injectable()
export class HttpTransport implements OnModuleInit {
  private onFastify = false;

  constructor(
    private readonly settings: Settings,
    private readonly operations: Operations,
    private readonly endings: Endings,
    private readonly events: IdempotencyEvents,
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
    const { route, settings } = handler;
    const [request, response] = context.getArgs<[HttpRequest, unknown]>();
    const responder = this.onFastify
      ? new FastifyResponder(response as FastifyReply)
      : new NodeResponder(response as ServerResponse);
    const refusals = new Refusals(request, responder, this.events);
    if (request.headers.origin) exposeHeaders(responder);

    return new Observable((pipeline) => {
      const proceed = (admitted: Attempt | Replay): void => {
        // A timeout may have answered while the claim was on its way.
        const awaited = !pipeline.closed && !responder.raw.headersSent;
        if (admitted instanceof Attempt) {
          if (awaited) {
            const exchange = new HttpExchange(admitted, responder, route!, this.endings, refusals);
            return exchange.start(next, pipeline);
          }
          void this.endings.release(admitted);
        } else if (awaited) {
          if (admitted.kind !== 'http') throw new IdempotencyKeyReusedException();
          responder.setHeader('idempotent-replayed', 'true');
          responder.replay(admitted);
        }
        if (pipeline.closed) return;
        // The response is gone, but outer interceptors still get to finish.
        responder.mute();
        pipeline.next(undefined);
        pipeline.complete();
      };
      this.begin(request, context, settings)
        .then(proceed)
        .catch((error: unknown) => pipeline.error(refusals.announce(error)));
    });
  }

  private async begin(
    request: HttpRequest,
    context: ExecutionContext,
    settings: HandlerSettings,
  ): Promise<Attempt | Replay> {
    const { header, required } = settings;
    const given = settings.key
      ? await settings.key(request, context)
      : parseKeyHeader(request.headers[header.toLowerCase()]);
    const expectedIn = settings.key ? 'the request' : `the ${header} header`;
    const key = checkKey(given, { required, expectedIn, minLength: this.settings.minKeyLength });
    const scope = checkScope(await settings.scope(request, context));
    const fingerprint = settings.fingerprint
      ? pickedFingerprint(request, await settings.fingerprint(request, context))
      : await requestFingerprint(request);
    return this.operations.begin({ scope, key, fingerprint, settings });
  }
}

/** Lets a page on another origin read our headers, if the application's CORS lets it in at all. */
function exposeHeaders(responder: Responder): void {
  const exposed = [responder.getHeader(EXPOSE_HEADERS) ?? [], 'Idempotent-Replayed', 'Retry-After'];
  responder.setHeader(EXPOSE_HEADERS, exposed.flat().join(', '));
}
