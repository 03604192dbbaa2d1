export { crashEverywhere, type CrashScenario } from './crash-everywhere';
export {
  embeddedDatabase,
  type EmbeddedDatabase,
  type EmbeddedDatabaseOptions,
} from './embedded-database';
