import { type ExecutionContext, Injectable, Logger } from '@nestjs/common';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { decodeAnswer, encodeAnswer, type HttpAnswer } from '../../core/answer';
import { Cipher, type Place } from '../../core/cipher';
import { describeError, IdempotencyUsageError } from '../../core/errors';
import { type InboxEvent, type Marker, markerOf } from '../../inbox/event-id';
import { Inbox, type InboxResult } from '../../inbox/inbox';
import { InboxStore, type StoredAcknowledgement } from '../../inbox/inbox.store';
import { Transactions } from '../../postgres/transactions';
import { type FastifyReply, FastifyResponder } from '../http/fastify-responder';
import { NodeResponder } from '../http/node-responder';
import { type Responder, savedHeaders } from '../http/responder';
import { routeOf } from '../internals';

const MAX_BODY_BYTES = 1024 * 1024;
const NO_BODY = Buffer.alloc(0);

/** A duplicate waits this long for the first delivery's response, before it makes do with the draft. */
const DRAFT_WAIT_MS = 1000;
const DRAFT_POLL_MS = 25;

// The stored format is one of these bytes, and then an encoded answer.
const DRAFT = 0;
const SENT = 1;

/** What the sender of a webhook is told. */
interface Acknowledgement extends HttpAnswer {
  /**
   * A draft commits with the id, and stands in for the response if the process dies before that
   * leaves. It has passed no serializer, so it holds a body only if the handler returned a string.
   */
  stage: typeof DRAFT | typeof SENT;
}

/** Rolls back a route that has set an error status, or its redelivery would pass for a duplicate. */
class NotAccepted extends Error {
  constructor(readonly value: unknown) {
    super();
  }
}

/** Runs `@Deduplicated` routes, and acknowledges a duplicate like the first delivery. */
@Injectable()
export class Webhooks {
  private readonly logger = new Logger('Idempotency');

  constructor(
    private readonly inbox: Inbox,
    private readonly store: InboxStore,
    private readonly transactions: Transactions,
    private readonly cipher: Cipher,
  ) {}

  /** Resolves after the commit. A duplicate is answered from here. */
  async receive(
    context: ExecutionContext,
    event: InboxEvent,
    handler: () => Promise<unknown>,
  ): Promise<InboxResult<unknown>> {
    const [controller, { name }] = [context.getClass(), context.getHandler()];
    if (routeOf(controller, name)?.sendsItself) {
      throw new IdempotencyUsageError(
        `@Deduplicated on ${controller.name}.${name} would answer before its transaction has committed. Use @Res({ passthrough: true }), and return the answer.`,
      );
    }
    const marker = markerOf(event);
    const responder = responderOf(context.getArgByIndex(1));
    const { raw } = responder;
    const empty: HttpAnswer = { status: raw.statusCode, headers: {}, body: NO_BODY };
    const headersBefore = responder.headers();
    const isEmpty = ({ status, headers, body }: HttpAnswer): boolean =>
      status === empty.status && body.length === 0 && Object.keys(headers).length === 0;
    let hasDraft = false;

    const accept = async (): Promise<unknown> => {
      const value = await handler();
      if (raw.statusCode >= 400) throw new NotAccepted(value);
      const headers = savedHeaders(headersBefore, responder.headers());
      const draft = { stage: DRAFT, status: raw.statusCode, headers, body: NO_BODY } as const;
      hasDraft = value != null || !isEmpty(draft);
      if (hasDraft) await this.saveDraft(marker, draft, value, responder);
      return value;
    };

    try {
      const result = await this.inbox.receive(marker, accept, { readAcknowledgements: true });
      if (result.duplicate) {
        const first = await this.firstAcknowledgement(marker, result.acknowledgements);
        // A time limit may have answered meanwhile.
        if (!raw.headersSent) responder.replay(first ?? empty);
        responder.mute();
        return { duplicate: true };
      }
      responder.hold(MAX_BODY_BYTES, async ({ status, headers, body = NO_BODY }) => {
        const sent = { status, headers: savedHeaders(headersBefore, headers), body };
        if (status < 400 && (hasDraft || !isEmpty(sent))) await this.saveSent(marker, sent);
        return undefined;
      });
      return result;
    } catch (error) {
      if (error instanceof NotAccepted) return { duplicate: false, value: error.value };
      throw error;
    }
  }

  private saveDraft(
    marker: Marker,
    draft: Acknowledgement,
    value: unknown,
    responder: Responder,
  ): Promise<void> {
    if (typeof value === 'string' && Buffer.byteLength(value) <= MAX_BODY_BYTES) {
      const type = String(responder.getHeader('content-type') ?? 'text/plain; charset=utf-8');
      const headers = { ...draft.headers, 'content-type': type };
      draft = { ...draft, headers, body: Buffer.from(value) };
    }
    const contents = this.seal(marker, draft);
    return this.store.saveAcknowledgements(marker, contents, this.transactions.current());
  }

  /** Never rejects: the event has committed, so its sender must be told. */
  private async saveSent(marker: Marker, answer: HttpAnswer): Promise<void> {
    try {
      await this.store.saveAcknowledgements(marker, this.seal(marker, { ...answer, stage: SENT }));
    } catch (error) {
      this.logger.warn(
        `An acknowledgement of "${marker.consumer}" was not saved, so a duplicate may get another body. ${describeError(error)}`,
      );
    }
  }

  /** Nothing if it was empty. */
  private async firstAcknowledgement(
    marker: Marker,
    stored: StoredAcknowledgement[],
  ): Promise<HttpAnswer | undefined> {
    const deadline = performance.now() + DRAFT_WAIT_MS;
    for (;;) {
      const found = stored.flatMap((each) => this.open(marker, each) ?? []);
      const sent = found.find(({ stage }) => stage === SENT);
      // The duplicate has made further ids known, and the next one may come with those alone.
      if (sent && stored.length < marker.ids.length) await this.saveSent(marker, sent);
      if (sent || found.length === 0 || performance.now() > deadline) return sent ?? found.at(0);
      await sleep(DRAFT_POLL_MS);
      stored = await this.store.readAcknowledgements(marker);
    }
  }

  private seal(marker: Marker, { stage, ...answer }: Acknowledgement): Buffer[] {
    const content = Buffer.concat([Buffer.of(stage), encodeAnswer({ ...answer, kind: 'http' })]);
    return marker.ids.map((id) => this.cipher.seal(content, placeOf(marker, id)));
  }

  /** An event stays a duplicate when its acknowledgement cannot be read. */
  private open(marker: Marker, stored: StoredAcknowledgement): Acknowledgement | undefined {
    try {
      const content = this.cipher.open(stored.content, placeOf(marker, stored.id));
      const answer = decodeAnswer(content.subarray(1)) as HttpAnswer;
      return { ...answer, stage: content[0] === DRAFT ? DRAFT : SENT };
    } catch (error) {
      this.logger.error(
        `An acknowledgement of "${marker.consumer}" cannot be read, so a duplicate gets no body. ${describeError(error)}`,
      );
      return undefined;
    }
  }
}

function placeOf({ consumer, scope }: Marker, id: string): Place {
  return ['acknowledgement', consumer, scope, id];
}

function responderOf(response: FastifyReply | ServerResponse): Responder {
  return 'raw' in response ? new FastifyResponder(response) : new NodeResponder(response);
}
