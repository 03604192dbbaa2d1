import { DataSource } from 'typeorm';
import { HAS_SERVER } from '../support/database';
import { itKeepsTypeOrmWorking } from '../transactions/typeorm-features';
import { useShop } from '../transactions/units';
import { useDeployment } from './deployment';
import { itKeepsThePromises } from './promises';

// For the library, for Nest's TypeORM module and for the application alike.
jest.mock('typeorm', () => jest.requireActual('typeorm-0.3'));

(HAS_SERVER ? describe : describe.skip)('on typeorm 0.3', () => {
  const shop = useDeployment();

  itKeepsThePromises(shop);
  describe('its features', () => itKeepsTypeOrmWorking(useShop()));

  it('is not on the later version', () => {
    expect(shop.get(DataSource)).toBeInstanceOf(jest.requireActual('typeorm-0.3').DataSource);
    expect(shop.get(DataSource)).not.toBeInstanceOf(jest.requireActual('typeorm').DataSource);
  });
});
