import { Cluster, postgresPrograms } from './cluster';

declare global {
  var throwawayCluster: Cluster | undefined;
}

/** Finds the tests a database: the given server, a throwaway one, or else the embedded one. */
export default async function setUp(): Promise<void> {
  if (process.env.TEST_DATABASE_URL === 'embedded') {
    delete process.env.TEST_DATABASE_URL;
  } else if (!process.env.TEST_DATABASE_URL && postgresPrograms()) {
    globalThis.throwawayCluster = await Cluster.create();
    process.env.TEST_DATABASE_URL = globalThis.throwawayCluster.url;
  }
}
