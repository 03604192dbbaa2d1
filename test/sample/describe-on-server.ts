import { HAS_SERVER } from '../support/database';

/** Several processes can share only a PostgreSQL server, not the embedded database. */
export const describeOnServer = HAS_SERVER ? describe : describe.skip;
