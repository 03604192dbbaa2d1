// Runs in each instance before the sample does, which therefore needs no switch for any of this.
import { Module } from '@nestjs/common';
import { AppModule } from '../../../apps/payments/src/app.module';
import { SABOTAGES, type SabotageName } from '../sabotages';
import { installClock } from './clock';
import { PlainController } from './plain.controller';

installClock();
Module({ controllers: [PlainController] })(AppModule);
if (process.env.SABOTAGE) SABOTAGES[process.env.SABOTAGE as SabotageName].patch?.();
