import { Injectable } from '@nestjs/common';
import { Batcher } from '../postgres/batcher';
import { Database } from '../postgres/database';
import { bytesArray, plainArray, textArray } from '../postgres/parameters';
import { IdempotencyEvents } from './events';
import type { ExistingOperation } from './decide';
import { compareIds, type OperationRequest } from './operation';

/** A larger answer is read by a statement of its own, so that it does not hold up the claims. */
const MAX_INLINE_BYTES = 64 * 1024;

/** What a claim found in its place. */
export type Found = ExistingOperation & { answer: Buffer | null };

interface Claim {
  request: OperationRequest;
  owner: string;
}

/** Decides who runs. */
@Injectable()
export class ClaimsStore {
  private readonly claims = new Batcher({
    run: (claims: Claim[]) => this.claimAll(claims),
    mayGather: () => this.database.isCrowded(),
  });
  private readonly largeAnswers = new Batcher({
    run: (requests: OperationRequest[]) => this.readAnswers(requests),
    weigh: ({ settings }) => settings.maxAnswerBytes / 4,
  });

  constructor(
    private readonly database: Database,
    private readonly events: IdempotencyEvents,
  ) {}

  /** Resolves to nothing once the claim has committed, or else to the operation in its way. */
  claim(request: OperationRequest, owner: string): Promise<Found | undefined> {
    return this.claims.add({ request, owner });
  }

  /** Reads an answer that was too large to come with the claim. It may have expired since. */
  readAnswer(request: OperationRequest): Promise<Buffer | null> {
    return this.largeAnswers.add(request);
  }

  private async claimAll(given: Claim[]): Promise<(Found | undefined)[]> {
    this.events.emit('batch', { statement: 'claim', size: given.length });
    // Sorted, so that two instances with overlapping batches lock rows in the same order.
    const claims = given.toSorted((a, b) => compareIds(a.request, b.request));
    const rows = await this.database.query<Found & { item: number }>(
      `SELECT * FROM ${this.database.schema}.idempotency_claim($1, $2, $3, $4, $5, $6, $7)`,
      [
        textArray(claims.map(({ request }) => request.scope)),
        textArray(claims.map(({ request }) => request.key)),
        bytesArray(claims.map(({ request }) => request.fingerprint)),
        plainArray(claims.map(({ owner }) => owner)),
        plainArray(claims.map(({ request }) => request.settings.leaseMs)),
        plainArray(claims.map(({ request }) => request.settings.retentionMs)),
        MAX_INLINE_BYTES,
      ],
    );
    const found = new Map(rows.map((row) => [claims[row.item - 1], row]));
    return given.map((claim) => found.get(claim));
  }

  private async readAnswers(requests: OperationRequest[]): Promise<(Buffer | null)[]> {
    const text = `SELECT answer FROM ${this.database.schema}.idempotency_keys
      WHERE scope = $1 AND key = $2 AND fingerprint = $3`;
    const results = await this.database.send(
      requests.map(({ scope, key, fingerprint }) => ({ text, values: [scope, key, fingerprint] })),
    );
    return results.map(({ rows }) => (rows[0] as Found | undefined)?.answer ?? null);
  }
}
