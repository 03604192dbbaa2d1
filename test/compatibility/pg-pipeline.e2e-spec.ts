import { Idempotency } from 'payonce';
import { DataSource } from 'typeorm';
import { failureOf } from '../phases/rig';
import { HAS_SERVER } from '../support/database';
import { useDeployment } from './deployment';
import { fail, itKeepsThePromises } from './promises';

// For the library and for TypeORM alike.
jest.mock('pg', () => jest.requireActual('pg-8.23'));

(HAS_SERVER ? describe : describe.skip)('on pg 8.23 with "pipeline: true"', () => {
  const shop = useDeployment({ prepare: async () => ({ typeorm: { extra: { pipeline: true } } }) });

  itKeepsThePromises(shop);

  it('marks a transaction whose statements are all sent at once', async () => {
    const runner = shop.get(DataSource).createQueryRunner();
    const client = await runner.connect();
    expect(client.pipeline).toBe(true);
    const insert = `INSERT INTO effects (key, what) VALUES ('${shop.key}', 'piped')`;
    const handler = () =>
      Promise.all(['BEGIN', insert, 'COMMIT'].map((text) => client.query(text))).then(fail);
    const attempt = () =>
      failureOf(shop.get(Idempotency).run({ scope: 'jobs', key: shop.key }, handler));

    await attempt();
    expect((await attempt()).code).toBe('idempotency_outcome_unknown');
    await runner.release();
    expect(await shop.effects()).toEqual(['piped']);
  });
});
