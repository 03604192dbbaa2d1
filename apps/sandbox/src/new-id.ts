import { randomUUID } from 'node:crypto';

/** An id in Stripe's style, such as `pi_3f9c…`. */
export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}
