import {
  BadRequestException,
  type CanActivate,
  Controller,
  type ExecutionContext,
  HttpCode,
  Injectable,
  Post,
  Body,
  UseGuards,
} from '@nestjs/common';
import { Deduplicated, Outbox } from 'payonce';
import Stripe from 'stripe';

// The recipe of docs/events.md starts here.
@Injectable()
class StripeSignature implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { rawBody, headers } = context
      .switchToHttp()
      .getRequest<{ rawBody: Buffer; headers: Record<string, string> }>();
    try {
      const secret = process.env.STRIPE_WEBHOOK_SECRET!;
      Stripe.webhooks.constructEvent(rawBody, headers['stripe-signature'], secret);
      return true;
    } catch {
      throw new BadRequestException('The signature is not valid.');
    }
  }
}

/** A charge succeeds once, so a second event that says so is a duplicate under another id. */
function idsOf({ id, type, data }: Stripe.Event): string[] {
  return type === 'charge.succeeded' ? [id, `${type} ${data.object.id}`] : [id];
}

@Controller('webhooks')
export class StripeWebhookController {
  constructor(private readonly outbox: Outbox) {}

  @Post('stripe')
  @HttpCode(200)
  @UseGuards(StripeSignature)
  @Deduplicated({ consumer: 'stripe', id: idsOf })
  async receive(@Body() event: Stripe.Event): Promise<void> {
    if (event.type !== 'charge.succeeded') return;
    const charge = event.data.object;
    await this.outbox.add({ topic: event.type, key: charge.id, payload: charge });
  }
}
