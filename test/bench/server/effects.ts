import { Body, Controller, Post } from '@nestjs/common';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Idempotent } from 'payonce';
import { DataSource } from 'typeorm';
import { Payment, Payments } from './payments';
import { PAYONCE } from './payonce-setup';
import type { Order, Receipt } from './receipt';
import { serve } from './serve';

/** A provider in the same process, which answers at once. */
const provider = createServer((request, response) => {
  request.resume().once('end', () => response.end('{}'));
}).listen(0, '127.0.0.1');

@Controller()
@Idempotent()
class PlainRoutes {
  constructor(
    private readonly payments: Payments,
    private readonly dataSource: DataSource,
  ) {}

  @Post('read')
  async read(@Body() order: Order): Promise<Receipt> {
    await this.dataSource.manager.findOneBy(Payment, { id: '1' });
    return this.payments.receipt(order);
  }

  @Post('request')
  async request(@Body() order: Order): Promise<Receipt> {
    const url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/charges`;
    await (await fetch(url, { method: 'POST', body: JSON.stringify(order) })).json();
    this.payments.charges++;
    return this.payments.receipt(order);
  }
}

void once(provider, 'listening').then(() =>
  serve({ ...PAYONCE, controllers: [...PAYONCE.controllers, PlainRoutes] }),
);
