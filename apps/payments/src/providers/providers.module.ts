import { Module } from '@nestjs/common';
import { Bank } from './bank';
import { CardGateway } from './card-gateway';

/** The systems that move the money. */
@Module({ providers: [CardGateway, Bank], exports: [CardGateway, Bank] })
export class ProvidersModule {}
