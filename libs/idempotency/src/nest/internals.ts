// Every reach into a private part of Nest's core, and of its GraphQL and Swagger packages.
// `internals.spec.ts` names the part that has changed.

import {
  type NestInterceptor,
  RequestMethod,
  type Type,
  type VersioningOptions,
} from '@nestjs/common';
import type { ApplicationConfig, DiscoveryService } from '@nestjs/core';
import { InterceptorsContextCreator } from '@nestjs/core/interceptors/interceptors-context-creator';
import { nestGraphql } from './optional-packages';

// Nest's metadata keys, and its numbers for @Res() and @Next().
const INTERCEPTORS = '__interceptors__';
const METHOD = 'method';
const HTTP_CODE = '__httpCode__';
const SSE = '__sse__';
const ARGUMENTS = '__routeArguments__';
const PASSTHROUGH = '__responsePassthrough__';
const VERSION = '__version__';
const HOST = 'host';
const RESPONSE_OR_NEXT = /^[12]:/;

const RESOLVER_TYPE = 'graphql:resolver_type';
const FIELD_RESOLVER = 'graphql:resolve_property';

/** The metadata keys of `@nestjs/swagger`. Writing them needs no import, so it stays optional. */
export const SWAGGER = {
  parameters: 'swagger/apiParameters',
  classHeaders: 'swagger/apiHeaders',
  responses: 'swagger/apiResponse',
};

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
  /** Its own or its controller's, as given. Routes that differ in these can share a path. */
  version: unknown;
  host: unknown;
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
    version: Reflect.getMetadata(VERSION, handler) ?? Reflect.getMetadata(VERSION, controller),
    host: Reflect.getMetadata(HOST, controller),
  };
}

/** The GraphQL root type whose field a method resolves. Nothing for any other method. */
export function rootTypeOf(method: object): 'Mutation' | 'Query' | undefined {
  const type = Reflect.getMetadata(RESOLVER_TYPE, method) as string | undefined;
  if (Reflect.hasMetadata(FIELD_RESOLVER, method)) return undefined;
  return type === 'Mutation' || type === 'Query' ? type : undefined;
}

/** The application's `@ObjectType()` classes. Only Nest's own store of metadata lists them. */
export function objectTypes(): { name: string; type: Type; isAbstract?: boolean }[] {
  return nestGraphql()
    .TypeMetadataStorage.getObjectTypesMetadata()
    .map(({ name, target, isAbstract }) => ({ name, type: target as Type, isAbstract }));
}

/** A provider or a controller, as `DiscoveryService` gives it. */
type Wrapper = ReturnType<DiscoveryService['getProviders']>[number];

/** How many instances it has. It is request-scoped also if only something that it injects is. */
export function lifetimeOf(wrapper: Wrapper): { isRequestScoped: boolean; isTransient: boolean } {
  return { isRequestScoped: !wrapper.isDependencyTreeStatic(), isTransient: wrapper.isTransient };
}

/** Whether its module has an instance of this interceptor. Nest skips one that has none. */
export function canIntercept({ host }: Wrapper, interceptor: Type): boolean {
  return !!host?.injectables.has(interceptor);
}

/** What `useGlobalInterceptors`, `APP_INTERCEPTOR` and `enableVersioning` have set. */
export function globalsOf(config: ApplicationConfig): {
  interceptors: NestInterceptor[];
  versioning?: VersioningOptions;
} {
  return { interceptors: config.getGlobalInterceptors(), versioning: config.getVersioning() };
}

/** What `@UseInterceptors` has put on a class or a method, outermost first. */
export function interceptorsOf(target: object): unknown[] {
  return (Reflect.getMetadata(INTERCEPTORS, target) as unknown[] | undefined) ?? [];
}

/** Replaces that list. The decorator can only add to it. */
export function setInterceptors(target: object, interceptors: unknown[]): void {
  Reflect.defineMetadata(INTERCEPTORS, interceptors, target);
}

/** On an interceptor: another one that must come before all that lie around it. */
export const OUTERMOST = Symbol('outermost interceptor');

/**
 * Makes Nest heed `OUTERMOST`. Otherwise only a global interceptor could come before the global
 * ones, and that would slow every route down.
 */
export function allowOutermostInterceptors(): void {
  const { prototype } = InterceptorsContextCreator;
  if (OUTERMOST in prototype) return;
  const create = Reflect.get(prototype, 'create');
  Object.assign(prototype, {
    [OUTERMOST]: true,
    create(...values: Parameters<typeof create>): NestInterceptor[] {
      const interceptors = create.apply(this, values);
      const owner = interceptors.find((each, index) => index > 0 && OUTERMOST in each);
      return owner
        ? [Reflect.get(owner, OUTERMOST) as NestInterceptor, ...interceptors]
        : interceptors;
    },
  });
}
