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

@Controller('orders')
class Orders {
  @Post()
  @Idempotent()
  create(@Req() request) {
    return perform(request);
  }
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
  const { intent } = useSuite({ controllers: [Orders] });

  it.each([
    ['a decorated method', '/orders'],
    ['a method of a decorated class', '/returns'],
  ])('%s runs once, and needs a key', async (_, path) => {
    await expectReplay(intent(path));
    expect(await intent(path).send({ key: null })).toMatchObject(refusal(400, 'key_missing'));
  });
});

describe('a controller whose instance is of a class that the start did not see', () => {
  @Controller('swapped')
  class Swapped extends Orders {
    constructor() {
      super();
      Object.setPrototypeOf(this, class extends Swapped {}.prototype);
    }
  }
  const { intent } = useSuite({ controllers: [Swapped] });

  it('does not run at all', async () => {
    const order = intent('/swapped');
    expect([(await order.send()).status, order.runs]).toEqual([500, 0]);
  });
});
