import { applyDecorators } from '@nestjs/common';
import { extraRoutes } from './extra-routes';
import { serve } from './serve';
import { sharedRoutes } from './shared-routes';
import { unrecordedRoutes } from './unrecorded-routes';

const Unprotected = (): MethodDecorator => applyDecorators();

void serve({
  controllers: [
    sharedRoutes(Unprotected),
    unrecordedRoutes(Unprotected),
    ...extraRoutes(Unprotected),
  ],
});
