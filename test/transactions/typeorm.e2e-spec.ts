import { itKeepsTypeOrmWorking } from './typeorm-features';
import { describeOnServer, useShop } from './units';

describeOnServer('TypeORM', () => itKeepsTypeOrmWorking(useShop()));
