/* eslint-disable @typescript-eslint/no-unused-vars -- only a parameter's decorator matters here */
import {
  type CallHandler,
  Controller,
  Get,
  HttpCode,
  Injectable,
  type ModuleMetadata,
  Next,
  Post,
  Req,
  RequestMethod,
  Res,
  Scope,
  Sse,
  UseInterceptors,
  Version,
  VersioningType,
} from '@nestjs/common';
import {
  APP_INTERCEPTOR,
  ApplicationConfig,
  DiscoveryModule,
  DiscoveryService,
} from '@nestjs/core';
import { Mutation, ObjectType, Query, ResolveField, Resolver, Subscription } from '@nestjs/graphql';
import { ApiHeader, ApiResponse } from '@nestjs/swagger';
import { Test } from '@nestjs/testing';
import {
  allowOutermostInterceptors,
  canIntercept,
  globalsOf,
  interceptorsOf,
  lifetimeOf,
  objectTypes,
  OUTERMOST,
  rootTypeOf,
  routeOf,
  setInterceptors,
  SWAGGER,
} from './internals';

const passed: string[] = [];

function interceptor(name: string) {
  return { intercept: (_: unknown, next: CallHandler) => (passed.push(name), next.handle()) };
}

@Injectable()
class Audit {
  intercept = interceptor('audit').intercept;
}

function compile(parts: ModuleMetadata) {
  return Test.createTestingModule({ ...parts, imports: [DiscoveryModule] }).compile();
}

/** The interceptors that a request to the application's one route passes. */
async function interceptorsPassed(parts: ModuleMetadata): Promise<string[]> {
  await using stack = new AsyncDisposableStack();
  const app = stack.adopt((await compile(parts)).createNestApplication(), (it) => it.close());
  await app.listen(0, '127.0.0.1');
  await (await fetch(await app.getUrl())).text();
  return passed.splice(0);
}

describe('the private parts of Nest', () => {
  @Controller({ host: 'pay.example', version: '1' })
  class Routes {
    @Post() plain(@Req() _request: unknown) {}
    @Get() @HttpCode(204) @Version('2') coded() {}
    @Sse() events() {}
    @Post() sends(@Res() _response: unknown) {}
    @Post() passes(@Res({ passthrough: true }) _response: unknown) {}
    @Post() delegates(@Next() _next: unknown) {}
    helper() {}
  }

  it.each([
    [
      'the method of a route',
      'plain',
      { method: RequestMethod.POST, status: 201, setsHead: false },
    ],
    ['@HttpCode', 'coded', { method: RequestMethod.GET, status: 204, streamsEvents: false }],
    ['@Sse', 'events', { streamsEvents: true }],
    ['@Res', 'sends', { setsHead: true, sendsItself: true }],
    ['passthrough', 'passes', { setsHead: true, sendsItself: false }],
    ['@Next', 'delegates', { sendsItself: true }],
    ['a controller’s version and host', 'plain', { version: '1', host: 'pay.example' }],
    ['@Version', 'coded', { version: '2' }],
  ])('routeOf: the metadata of %s', (_, name, route) => {
    expect(routeOf(Routes, name)).toMatchObject(route);
  });

  it('routeOf: no metadata on a plain method', () => {
    expect(routeOf(Routes, 'helper')).toBeUndefined();
  });

  it('interceptorsOf and setInterceptors: the metadata of @UseInterceptors', async () => {
    const [first, second] = [interceptor('first'), interceptor('second')];
    @Controller()
    @UseInterceptors(first, second)
    class Shop {
      @Get() get() {}
    }
    expect(interceptorsOf(Shop)).toEqual([first, second]);
    setInterceptors(Shop, [second, first]);
    expect(await interceptorsPassed({ controllers: [Shop] })).toEqual(['second', 'first']);
  });

  it('allowOutermostInterceptors: InterceptorsContextCreator.create', async () => {
    @Controller()
    class Shop {
      @Get()
      @UseInterceptors({ ...interceptor('own'), [OUTERMOST]: interceptor('outermost') } as Audit)
      get() {}
    }
    allowOutermostInterceptors();
    allowOutermostInterceptors();
    const providers = [{ provide: APP_INTERCEPTOR, useValue: interceptor('global') }];
    expect(await interceptorsPassed({ controllers: [Shop], providers })).toEqual([
      'outermost',
      'global',
      'own',
    ]);
  });

  it('lifetimeOf: InstanceWrapper.isDependencyTreeStatic and isTransient', async () => {
    const providers = [
      { provide: 'single', useFactory: () => ({}) },
      { provide: 'request', useFactory: () => ({}), scope: Scope.REQUEST },
      { provide: 'its user', useFactory: () => ({}), inject: ['request'] },
      { provide: 'transient', useFactory: () => ({}), scope: Scope.TRANSIENT },
    ];
    const all = (await compile({ providers })).get(DiscoveryService).getProviders();
    const wrappers = providers.map(({ provide }) => all.find(({ token }) => token === provide)!);
    expect(wrappers.map(lifetimeOf)).toEqual([
      { isRequestScoped: false, isTransient: false },
      { isRequestScoped: true, isTransient: false },
      { isRequestScoped: true, isTransient: false },
      { isRequestScoped: false, isTransient: true },
    ]);
  });

  it('canIntercept: the injectables of a wrapper’s module', async () => {
    @UseInterceptors(Audit)
    class Payments {}
    const found: boolean[] = [];
    for (const provider of [Payments, { provide: Payments, useClass: Payments }]) {
      const all = (await compile({ providers: [provider] })).get(DiscoveryService).getProviders();
      found.push(
        canIntercept(
          all.find(({ token }) => token === Payments)!,
          Audit,
        ),
      );
    }
    expect(found).toEqual([true, false]);
  });

  it('globalsOf: ApplicationConfig.getGlobalInterceptors and getVersioning', async () => {
    const module = await compile({ providers: [{ provide: APP_INTERCEPTOR, useClass: Audit }] });
    const versioning = { type: VersioningType.HEADER, header: 'X-Version' } as const;
    const app = module.createNestApplication().enableVersioning(versioning);
    expect(globalsOf(app.get(ApplicationConfig))).toEqual({
      interceptors: [expect.any(Audit)],
      versioning,
    });
  });
});

describe('the private parts of @nestjs/graphql', () => {
  it('rootTypeOf: the metadata of @Mutation, @Query and @ResolveField', () => {
    @Resolver('Mutation')
    class Fields {
      @Mutation(() => String) pay() {}
      @Query(() => String) list() {}
      @Subscription(() => String) paid() {}
      @ResolveField(() => String) total() {}
    }
    const { pay, list, paid, total } = Fields.prototype as any;
    expect([pay, list, paid, total].map(rootTypeOf)).toEqual([
      'Mutation',
      'Query',
      undefined,
      undefined,
    ]);
  });

  it('objectTypes: TypeMetadataStorage.getObjectTypesMetadata', () => {
    @ObjectType('Invoice', { isAbstract: true })
    class Bill {}
    expect(objectTypes()).toContainEqual({ name: 'Invoice', type: Bill, isAbstract: true });
  });
});

describe('the private parts of @nestjs/swagger', () => {
  @ApiHeader({ name: 'X-Shared' })
  class Documented {
    @ApiHeader({ name: 'X-Own' }) @ApiResponse({ status: 402, description: 'Declined' }) pay() {}
  }
  const { pay } = Documented.prototype as any;

  it.each([
    ['parameters', pay, [{ name: 'X-Own', in: 'header' }]],
    ['classHeaders', Documented, [{ name: 'X-Shared' }]],
    ['responses', pay, { 402: { description: 'Declined' } }],
  ] as const)('SWAGGER.%s: its metadata key and shape', (key, target, shape) => {
    expect(Reflect.getMetadata(SWAGGER[key], target)).toMatchObject(shape);
  });
});
