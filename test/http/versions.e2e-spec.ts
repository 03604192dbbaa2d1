import { Controller, Post, Req, Version, VersioningType } from '@nestjs/common';
import { Idempotent } from 'payonce';
import { PLATFORMS } from '../support/app';
import { perform } from './intent';
import { expectReplay, refusal, useSuite } from './suite';

@Controller('payments')
@Idempotent()
class PaymentsController {
  @Post()
  @Version('1.0.0')
  first(@Req() request) {
    return perform(request);
  }

  @Post()
  @Version(['2.0.0', '3.0.0'])
  later(@Req() request) {
    return perform(request);
  }
}

const version = (major: number) => ({ headers: { 'x-version': `${major}.0.0` } });

describe.each(PLATFORMS)('routes of one path that a header picks, on %s', (platform) => {
  const suite = useSuite({
    platform,
    controllers: [PaymentsController],
    configure: (app) => app.enableVersioning({ type: VersioningType.HEADER, header: 'X-Version' }),
  });

  it('never give each other’s answer', async () => {
    const order = suite.intent('/payments');
    await expectReplay(order, version(1));
    expect(await order.send(version(2))).toMatchObject(refusal(422, 'key_reused'));
    expect(order.runs).toBe(1);
  });

  it('replay across the versions of one route', async () => {
    const order = suite.intent('/payments');
    await order.send(version(2));
    expect(await order.send(version(3))).toMatchObject({ json: { run: 1 }, replayed: true });
  });

  it('replay a key that 0.1.0 stored', async () => {
    const order = suite.intent('/payments');
    await order.send(version(1));
    await suite.app.dataSource.query('UPDATE idempotency_keys SET variant = NULL');
    expect(await order.send(version(1))).toMatchObject({ json: { run: 1 }, replayed: true });
  });
});
