import { Controller, Headers, HttpCode, HttpStatus, Post, RawBody } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Public } from '../accounts/public.decorator';
import { CardGateway } from '../providers/card-gateway';
import { Refusal } from '../refusal';
import { type ProviderEvent, WebhooksService } from './webhooks.service';

/** The providers prove who they are by a signature, in place of an API key. */
@Public()
@ApiExcludeController()
@Controller('webhooks')
export class WebhooksController {
  constructor(
    private readonly gateway: CardGateway,
    private readonly webhooks: WebhooksService,
  ) {}

  /** It answers after the commit, so that the provider sends again whatever was not applied. */
  @Post()
  @HttpCode(HttpStatus.NO_CONTENT)
  receive(
    @RawBody() body?: Buffer,
    @Headers('Stripe-Signature') signature?: string,
  ): Promise<void> {
    return this.webhooks.receive(this.verify(body, signature));
  }

  private verify(body: Buffer = Buffer.alloc(0), signature = ''): ProviderEvent {
    try {
      return this.gateway.verify(body, signature);
    } catch {
      const message = 'The Stripe-Signature header is missing, wrong or too old.';
      throw new Refusal(HttpStatus.BAD_REQUEST, 'signature_invalid', message);
    }
  }
}
