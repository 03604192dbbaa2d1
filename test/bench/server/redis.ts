import { Idempotent, NodeIdempotencyModule, StorageAdapterEnum } from '@node-idempotency/nestjs';
import { serve } from './serve';
import { sharedRoutes } from './shared-routes';
import { unrecordedRoutes } from './unrecorded-routes';

const storage = { adapter: StorageAdapterEnum.redis, options: { url: process.env.REDIS_URL } };

void serve({
  imports: [NodeIdempotencyModule.forRootAsync({ storage })],
  controllers: [sharedRoutes(Idempotent), unrecordedRoutes(Idempotent)],
});
