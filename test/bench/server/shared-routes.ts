import {
  Body,
  Controller,
  Param,
  ParseIntPipe,
  Post,
  type Type,
  UseInterceptors,
} from '@nestjs/common';
import { FileInterceptor } from '@nestjs/platform-express';
import { Payments } from './payments';
import type { Order, Receipt } from './receipt';

/** The routes in which contenders differ by nothing but their decorator. */
export function sharedRoutes(Protected: () => MethodDecorator): Type {
  @Controller()
  class SharedRoutes {
    constructor(private readonly payments: Payments) {}

    @Post('undecorated')
    undecorated(@Body() order: Order): Receipt {
      return this.payments.receipt(order);
    }

    @Post('trivial')
    @Protected()
    trivial(@Body() order: Order): Receipt {
      return this.payments.receipt(order);
    }

    @Post('insert')
    @Protected()
    insert(@Body() order: Order): Promise<Receipt> {
      return this.payments.book(order);
    }

    @Post('answer/:bytes')
    @Protected()
    answer(@Body() order: Order, @Param('bytes', ParseIntPipe) bytes: number): Receipt {
      return this.payments.receipt(order, bytes);
    }

    @Post('upload')
    @Protected()
    @UseInterceptors(FileInterceptor('file'))
    upload(@Body() order: Order): Receipt {
      return this.payments.receipt(order);
    }
  }
  return SharedRoutes;
}
