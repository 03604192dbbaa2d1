import { Module } from '@nestjs/common';
import { TipsController } from './tips.controller';

/** Tips for whoever runs the service. They reach no wallet. */
@Module({ controllers: [TipsController] })
export class TipsModule {}
