import { Body, Controller, Post, Req, UseInterceptors } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Payments } from './payments';
import type { Order, Receipt } from './receipt';
import { RecipeInterceptor, type RecipeRequest } from './recipe.interceptor';
import { RecipeStore } from './recipe.store';
import { serve } from './serve';
import { sharedRoutes } from './shared-routes';

/** Saves each answer in the handler's last transaction, which spares the recipe a commit. */
@Controller()
@UseInterceptors(RecipeInterceptor)
class RecipeRoutes {
  constructor(
    private readonly payments: Payments,
    private readonly store: RecipeStore,
    private readonly dataSource: DataSource,
  ) {}

  @Post('transactional')
  transactional(@Body() order: Order, @Req() { locked }: RecipeRequest): Promise<Receipt> {
    return this.dataSource.transaction(async (manager) => {
      const receipt = await this.payments.book(order, manager);
      await this.store.finish(locked, receipt, manager);
      return receipt;
    });
  }

  @Post('phases')
  async phases(@Body() order: Order, @Req() { locked }: RecipeRequest): Promise<Receipt> {
    const id =
      locked.paymentId ??
      (await this.dataSource.transaction(async (manager) => {
        const opened = await this.payments.open(manager, order);
        await this.store.recordPayment(locked, opened, manager);
        return opened;
      }));
    const chargeId = await this.payments.charge(locked.key);
    return this.dataSource.transaction(async (manager) => {
      await this.payments.settle(manager, id, chargeId);
      const receipt = this.payments.receipt(order);
      await this.store.finish(locked, receipt, manager);
      return receipt;
    });
  }
}

void serve({
  controllers: [sharedRoutes(() => UseInterceptors(RecipeInterceptor)), RecipeRoutes],
  providers: [RecipeStore],
});
