import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Inject,
  Injectable,
  type NestInterceptor,
  Optional,
  SetMetadata,
  UseInterceptors,
} from '@nestjs/common';
import type { Observable } from 'rxjs';
import { IdempotencySetupError } from '../core/errors';
import { GraphqlTransport } from './graphql/graphql-transport';
import { Handlers, IDEMPOTENT } from './handlers';
import { HttpTransport } from './http/http-transport';
import { OUTERMOST } from './internals';
import { MessageTransport } from './messages/message-transport';
import type { IdempotentOptions } from './options';
import { AROUND_OUTER_INTERCEPTORS } from './outer-interceptors';

/**
 * Makes a handler safe to retry: its effect happens once for each key, and every retry gets the
 * same answer. On a class it covers mutations, message handlers, and all routes but GET, HEAD and
 * OPTIONS.
 */
export function Idempotent(options: IdempotentOptions = {}): ClassDecorator & MethodDecorator {
  return applyDecorators(SetMetadata(IDEMPOTENT, options), UseInterceptors(IdempotencyInterceptor));
}

/** Hands a request to its transport. `@Idempotent()` applies it, as the innermost interceptor. */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  /** @internal */
  readonly [OUTERMOST] = AROUND_OUTER_INTERCEPTORS;

  constructor(
    // Optional only so that the error can name the fix.
    @Optional() @Inject(Handlers) private readonly handlers: Handlers,
    @Optional() @Inject(HttpTransport) private readonly http: HttpTransport,
    @Optional() @Inject(GraphqlTransport) private readonly graphql: GraphqlTransport,
    @Optional() @Inject(MessageTransport) private readonly messages: MessageTransport,
  ) {
    if (!handlers) {
      throw new IdempotencySetupError(
        '@Idempotent() needs its module. Add IdempotencyModule.forRoot({ scope }) to the imports of the root module.',
      );
    }
  }

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const handler = this.handlers.find(context);
    if (!handler) return next.handle();
    const type = context.getType<string>();
    if (type === 'http') return this.http.handle(context, next, handler);
    return (type === 'graphql' ? this.graphql : this.messages).handle(context, next, handler);
  }
}
