import { Controller, Post, Req } from '@nestjs/common';
import { RouterExecutionContext } from '@nestjs/core/router/router-execution-context';
import { Idempotent } from 'payonce';
import { perform } from './intent';
import { expectReplay, refusal, useSuite } from './suite';

/** As tracers do it: another function, with the first one's metadata. */
function traced(method: (...values: unknown[]) => unknown) {
  function wrapper(this: unknown, ...values: unknown[]) {
    return method.apply(this, values);
  }
  for (const key of Reflect.getMetadataKeys(method)) {
    Reflect.defineMetadata(key, Reflect.getMetadata(key, method), wrapper);
  }
  return wrapper;
}

function orders(path: string) {
  @Controller(path)
  class Orders {
    @Post()
    @Idempotent()
    create(@Req() request) {
      return perform(request);
    }
  }
  return Orders;
}

describe('under a tracer that wraps every route, as OpenTelemetry’s for Nest does', () => {
  beforeAll(() => {
    const { create } = RouterExecutionContext.prototype;
    jest.spyOn(RouterExecutionContext.prototype, 'create').mockImplementation(function (
      this: RouterExecutionContext,
      instance,
      method,
      ...others
    ) {
      return create.call(this, instance, traced(method), ...others);
    });
  });
  afterAll(() => jest.restoreAllMocks());
  const { intent } = useSuite({ controllers: [orders('orders')] });

  it.each([
    ['a decorated method', '/orders'],
    ['a method of a decorated class', '/returns'],
  ])('%s runs once, and needs a key', async (_, path) => {
    await expectReplay(intent(path));
    expect(await intent(path).send({ key: null })).toMatchObject(refusal(400, 'key_missing'));
  });
});

describe('a controller that Nest does not call as it was declared', () => {
  const Swapped = orders('swapped');
  const Disguised = new Proxy(Swapped, { construct: () => new (class extends Swapped {})() });
  const { intent } = useSuite({ controllers: [new Proxy(orders('proxied'), {}), Disguised] });

  it('runs once behind a proxy of its class', async () => {
    await expectReplay(intent('/proxied'));
  });

  it('does not run at all as an instance of an unknown class', async () => {
    const order = intent('/swapped');
    expect([(await order.send()).status, order.runs]).toEqual([500, 0]);
  });
});
