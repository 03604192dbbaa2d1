import type { FaultKind } from '../../../apps/sandbox/src/faults/fault';

/** The sandbox's faults, each with its chance for a request or an event that it can strike. */
export const PROVIDER_FAULTS = {
  lose_request: { title: 'A request to a provider lost', rate: 0.005 },
  error_before: { title: 'A 503 before the effect', rate: 0.005 },
  slow: { title: 'A late effect', rate: 0.005 },
  late_response: { title: 'A late response', rate: 0.005 },
  lose_response: { title: 'A response lost', rate: 0.01 },
  error_after: { title: 'A 502 after the effect', rate: 0.01 },
  saved_error: { title: 'A 500 that the gateway saves for the key', rate: 0.005 },
  decline: { title: 'A decline, a failed refund or a rejected transfer', rate: 0.03 },
  pending: { title: 'A transfer pending for a while', rate: 0.03 },
  reverse: { title: 'A paid transfer reversed', rate: 0.03 },
  webhook_early: { title: 'A webhook before the response', rate: 0.01 },
  webhook_late: { title: 'A webhook overtaken by later ones', rate: 0.05 },
  webhook_duplicate: { title: 'A webhook sent twice', rate: 0.03 },
  webhook_two_ids: { title: 'A webhook under two event ids', rate: 0.03 },
  // These have no chance of their own: see `Client.strand`.
  webhook_lost: { title: 'A saved 500 whose webhook is lost too', rate: 0 },
} satisfies Record<FaultKind, { title: string; rate: number }>;
