import { HttpException, type HttpStatus } from '@nestjs/common';
import { STATUS_CODES } from 'node:http';

/**
 * A business rule's "no", in the shape of the library's errors. The status decides what a retry
 * sees: a 402 is saved and final, while a 422 frees the key for a corrected request.
 */
export class Refusal extends HttpException {
  constructor(status: HttpStatus, code: string, message: string, details: object = {}) {
    super({ statusCode: status, error: STATUS_CODES[status], message, code, ...details }, status);
  }
}

/** Also for what belongs to another account, so that ids reveal nothing. */
export function notFound(what: 'order' | 'payment' | 'refund' | 'payout'): never {
  throw new Refusal(404, `${what}_not_found`, `This account has no such ${what}.`);
}
