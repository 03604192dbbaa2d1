import { applyDecorators } from '@nestjs/common';
import { serve } from './serve';
import { sharedRoutes } from './shared-routes';
import { unrecordedRoutes } from './unrecorded-routes';

void serve({ controllers: [sharedRoutes(applyDecorators), unrecordedRoutes(applyDecorators)] });
