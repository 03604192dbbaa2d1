import { DataSource } from 'typeorm';
import { createDatabase, type TestDatabase } from '../support/database';

/** A database and a data source on it. */
export interface Store {
  database: TestDatabase;
  dataSource: DataSource;
}

/** Opens an empty one that lives as long as the `describe` around it. */
export function useDataSource(): Store {
  const store = {} as Store;
  beforeAll(async () => {
    store.database = await createDatabase();
    store.dataSource = await new DataSource(store.database.options).initialize();
  });
  afterAll(async () => {
    await store.dataSource.destroy();
    await store.database.close();
  });
  return store;
}
