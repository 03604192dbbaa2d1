import {
  type ExecutionContext,
  type OnModuleInit,
  RequestMethod,
  type Type,
  VersioningType,
} from '@nestjs/common';
import type { ApplicationConfig, DiscoveryService, MetadataScanner } from '@nestjs/core';
import { IdempotencySetupError } from '../core/errors';
import type { IdempotentOptions } from './options';
import type { HandlerSettings, Settings } from './settings';
import { describeRoute } from './http/openapi';
import { variantOf } from '../core/fingerprint';
import {
  canIntercept,
  globalsOf,
  interceptorsOf,
  rootTypeOf,
  type Route,
  routeOf,
  setInterceptors,
} from './internals';
import { type Listener, listenerOf } from './messages/internals';

/** The metadata key of a decorator's options. */
export const IDEMPOTENT = 'payonce:idempotent';

/** Marks a method whose interceptor was put there for its class, by an earlier start. */
const FOR_CLASS = 'payonce:for-class';

/** Gives a covered method's name. Tracers hand Nest a wrapper, which has only the metadata. */
const PROPERTY = 'payonce:property';

const SAFE_METHODS = [RequestMethod.GET, RequestMethod.HEAD, RequestMethod.OPTIONS];

/** A method that `@Idempotent()` covers. */
export interface Handler {
  /** Such as `PaymentsController.create`. */
  name: string;
  settings: HandlerSettings;
  route?: Route;
  /** Tells it from the other routes of its path. */
  variant?: number;
  /** It is a GraphQL resolver. */
  resolves: boolean;
  listener?: Listener;
}

/**
 * Finds the decorated methods, checks their options, and makes the interceptor their innermost.
 * That happens in the constructor, because Nest reads the interceptors before any lifecycle hook.
 */
export class Handlers implements OnModuleInit {
  private readonly byClass = new Map<Type, Map<string, Handler>>();

  constructor(
    private readonly interceptor: Type,
    private readonly settings: Settings,
    private readonly config: ApplicationConfig,
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
  ) {
    const wrappers = [...discovery.getControllers(), ...discovery.getProviders()];
    const classes = wrappers.map(({ metatype }) => metatype as Type | null | undefined);
    for (const type of new Set(classes)) if (type?.prototype) this.scan(type);
  }

  onModuleInit(): void {
    if (globalsOf(this.config).interceptors.some((global) => global instanceof this.interceptor)) {
      throw new IdempotencySetupError(
        'IdempotencyInterceptor cannot be global, because it must be the innermost one. Put @Idempotent() on each controller.',
      );
    }
    this.refuseCustomProviders();
    for (const handler of this.all())
      handler.variant = handler.route && this.variantOf(handler.route);
  }

  /** Nothing for a method that only shares its code with a decorated one. */
  find(context: ExecutionContext): Handler | undefined {
    const [type, method] = [context.getClass(), context.getHandler()];
    const handlers = this.byClass.get(type);
    const property = Reflect.getMetadata(PROPERTY, method) as string | undefined;
    if (handlers && property !== undefined) return handlers.get(property);
    throw new IdempotencySetupError(
      `@Idempotent() did not find ${type.name}.${method.name} at start-up, so it refuses to run it unprotected. Do not replace its class or instance afterwards.`,
    );
  }

  all(): Handler[] {
    return [...this.byClass.values()].flatMap((handlers) => [...handlers.values()]);
  }

  /** By its oldest version, which stays when newer ones are added. A version in the path needs none. */
  private variantOf({ version, host }: Route): number | undefined {
    const { versioning } = globalsOf(this.config);
    const isHidden = versioning !== undefined && versioning.type !== VersioningType.URI;
    if (!isHidden && host === undefined) return undefined;
    const versions = isHidden ? [version ?? versioning.defaultVersion].flat().map(String) : [];
    const [oldest] = versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    return variantOf(`${oldest} ${String([host].flat()[0])}`);
  }

  /** Nest creates no interceptors for them, so their handlers would run unprotected. */
  private refuseCustomProviders(): void {
    for (const provider of this.discovery.getProviders()) {
      const { instance, metatype } = provider as { instance: unknown; metatype: unknown };
      if (typeof instance !== 'object' || !instance) continue;
      const type = (Object.getPrototypeOf(instance) as object | null)?.constructor as
        Type | undefined;
      if (!type?.prototype) continue;
      const known = this.byClass.get(type);
      if (known && (metatype !== type || canIntercept(provider, this.interceptor))) continue;
      if ((known ?? this.scan(type)).size === 0) continue;
      throw new IdempotencySetupError(
        `@Idempotent() cannot protect ${type.name}, because useFactory, useValue or useClass provides it. List the class itself in "providers".`,
      );
    }
  }

  private scan(type: Type): Map<string, Handler> {
    const handlers = new Map<string, Handler>();
    const classOptions = this.takeOptions(type);
    const prototype = type.prototype as Record<string, object>;
    let takesRequests = false;
    for (const property of this.scanner.getAllMethodNames(prototype)) {
      const method = prototype[property];
      const methodOptions = this.optionsOf(method);
      if (!methodOptions && !classOptions) continue;

      const route = routeOf(type, property);
      const rootType = rootTypeOf(method);
      const listener = listenerOf(method);
      const isHandler = !!(route ?? rootType ?? listener);
      takesRequests ||= isHandler;
      const writes =
        (route && !SAFE_METHODS.includes(route.method)) || rootType === 'Mutation' || listener;
      if (!methodOptions && !writes) continue;

      const name = `${type.name}.${property}`;
      const place = `@Idempotent() on ${name}`;
      if (!isHandler) {
        throw new IdempotencySetupError(
          `${place} would protect nothing: the method is no route, mutation or message handler. Use Idempotency.run inside it.`,
        );
      }
      if (route?.streamsEvents) {
        throw new IdempotencySetupError(
          `${place} covers a server-sent-events route, which has no single answer to save. Remove it there.`,
        );
      }

      const settings = this.settings.forHandler(place, classOptions ?? {}, methodOptions ?? {});
      handlers.set(property, { name, settings, route, resolves: !!rootType, listener });
      Reflect.defineMetadata(PROPERTY, property, method);

      if (!methodOptions) Reflect.defineMetadata(FOR_CLASS, true, method);
      setInterceptors(method, [...this.others(method), this.interceptor]);
      if (route) describeRoute(type, method, route, settings);
    }
    if (classOptions && !takesRequests) {
      throw new IdempotencySetupError(
        `@Idempotent() on ${type.name} would protect nothing: the class has no route, mutation or message handler. Use Idempotency.run inside its methods.`,
      );
    }
    this.byClass.set(type, handlers);
    return handlers;
  }

  /** A class's interceptors run outside its methods' own, so ours moves to the methods. */
  private takeOptions(type: Type): IdempotentOptions | undefined {
    const options = this.optionsOf(type);
    if (!options) return undefined;
    Reflect.defineMetadata(IDEMPOTENT, options, type);
    setInterceptors(type, this.others(type));
    return options;
  }

  /** `@UseInterceptors(IdempotencyInterceptor)` counts as `@Idempotent()` without options. */
  private optionsOf(target: object): IdempotentOptions | undefined {
    const options = Reflect.getMetadata(IDEMPOTENT, target) as IdempotentOptions | undefined;
    if (options || Reflect.hasMetadata(FOR_CLASS, target)) return options;
    return interceptorsOf(target).includes(this.interceptor) ? {} : undefined;
  }

  private others(target: object): unknown[] {
    return interceptorsOf(target).filter((other) => other !== this.interceptor);
  }
}
