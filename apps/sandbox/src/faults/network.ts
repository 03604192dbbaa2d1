import type { Response } from 'express';
import { errorReply, type Reply } from '../reply';
import type { Target } from './fault';
import type { Faults } from './faults';

/** What lies between a caller and a provider. Its errors say nothing about what the provider did. */
export class Network {
  constructor(private readonly faults: Faults) {}

  /** Carries a request to `provider` and the reply back, unless a fault strikes on the way. */
  async carry(response: Response, target: Target, provider: () => Promise<Reply>): Promise<void> {
    const { faults } = this;
    if (faults.strike('lose_request', target)) return void response.destroy();
    if (faults.strike('error_before', target)) return send(response, unavailable(503));
    const reply = await provider();
    await faults.wait(faults.strike('late_response', target));
    if (faults.strike('lose_response', target)) return void response.destroy();
    send(response, faults.strike('error_after', target) ? unavailable(502) : reply);
  }
}

/** Writes a reply as JSON. */
export function send(response: Response, { status, headers = {}, body }: Reply): void {
  response.status(status).set(headers).json(body);
}

function unavailable(status: number): Reply {
  return errorReply(status, 'api_error', 'The service is unavailable.');
}
