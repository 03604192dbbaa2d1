import { Injectable } from '@nestjs/common';
import { type DeadLetter, DeadLettersStore } from '../../outbox/dead-letters.store';
import type { MessageContent } from '../../outbox/message';
import { IdempotencyAdminError } from './admin-error';
import { type Page, type PageRequest, readPage } from './page';

/** The outbox's messages that have failed too often. Each holds back the later ones of its key. */
@Injectable()
export class DeadLetters {
  constructor(private readonly store: DeadLettersStore) {}

  /** Oldest first, without their content. */
  list({ topic, ...page }: PageRequest & { topic?: string } = {}): Promise<Page<DeadLetter>> {
    return readPage(page, async (limit, after) => {
      const letters = await this.store.list({ limit, after: after?.[0], topic });
      return letters.map((letter) => [letter, [letter.cursor]]);
    });
  }

  find(id: string): Promise<DeadLetter | undefined> {
    return this.store.find(id);
  }

  /** Its payload and headers. Throws if they cannot be decrypted. */
  content(id: string): Promise<MessageContent | undefined> {
    return this.store.contentOf(id);
  }

  /** Sends it again, with all its attempts ahead of it. */
  async retry(id: string): Promise<void> {
    if (!(await this.store.retry(id))) throw IdempotencyAdminError.noDeadLetter();
  }

  /** Sends them all again, or those of one topic, and resolves to how many. */
  retryAll({ topic }: { topic?: string } = {}): Promise<number> {
    return this.store.retryAll(topic);
  }

  /** Deletes it undelivered, with its content, so that its key moves on. */
  async discard(id: string): Promise<void> {
    if (!(await this.store.discard(id))) throw IdempotencyAdminError.noDeadLetter();
  }
}
