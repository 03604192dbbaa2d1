import { RequestMethod, type Type } from '@nestjs/common';

// Nest's metadata keys, and its numbers for @Res() and @Next().
const METHOD = 'method';
const HTTP_CODE = '__httpCode__';
const SSE = '__sse__';
const ARGUMENTS = '__routeArguments__';
const PASSTHROUGH = '__responsePassthrough__';
const RESPONSE_OR_NEXT = /^[12]:/;

/** What Nest's decorators say about a route. */
export interface Route {
  method: RequestMethod;
  /** The status of a success. */
  status: number;
  streamsEvents: boolean;
  /** The handler has the response, through `@Res()`, and may set its status and headers. */
  setsHead: boolean;
  /** It also sends it, because it has not asked for `passthrough`. */
  sendsItself: boolean;
}

/** Nothing for a method that is no HTTP route. */
export function routeOf(controller: Type, name: string): Route | undefined {
  const handler = (controller.prototype as Record<string, object>)[name];
  const method = Reflect.getMetadata(METHOD, handler) as RequestMethod | undefined;
  if (method === undefined) return undefined;

  const status = Reflect.getMetadata(HTTP_CODE, handler) as number | undefined;
  const parameters = (Reflect.getMetadata(ARGUMENTS, controller, name) ?? {}) as object;
  const setsHead = Object.keys(parameters).some((parameter) => RESPONSE_OR_NEXT.test(parameter));
  return {
    method,
    status: status ?? (method === RequestMethod.POST ? 201 : 200),
    streamsEvents: Reflect.hasMetadata(SSE, handler),
    setsHead,
    sendsItself: setsHead && !Reflect.getMetadata(PASSTHROUGH, controller, name),
  };
}
