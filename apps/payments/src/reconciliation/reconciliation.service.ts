import { Injectable } from '@nestjs/common';
import { reconcile, type ReconciliationEntry, type ReconciliationReport } from 'payonce';
import { TIP_PREFIX } from '../tips/tip.dto';
import { LedgerStore, type Period } from './ledger.store';

const ORDER_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Whether it is an id as the service gives them out. A file may name anything else as well. */
export function isOrderId(reference: string): boolean {
  return ORDER_ID.test(reference);
}

/** A report, and the period that it covers. Without one, only the orders in the file count. */
export interface PeriodReport extends ReconciliationReport {
  period: Period | null;
}

/** Compares the charges in a settlement with the captured payments. Refunds and tips are left aside. */
@Injectable()
export class ReconciliationService {
  constructor(private readonly ledger: LedgerStore) {}

  /**
   * @param accountId `null` for every account.
   * @param given By default, the period runs from the settlement's first date to its last.
   */
  async run(
    accountId: string | null,
    settlement: AsyncIterable<ReconciliationEntry>,
    given?: Period,
  ): Promise<PeriodReport> {
    const { ledger } = this;
    let period = given ?? null;

    async function* charges(): AsyncGenerator<ReconciliationEntry> {
      for await (const entry of settlement) {
        if (entry.amount < 0 || entry.reference.startsWith(TIP_PREFIX)) continue;
        if (!given && entry.date) period = widen(period, entry.date);
        yield entry;
      }
    }
    // This starts only when the settlement has been read.
    async function* payments(): AsyncGenerator<ReconciliationEntry> {
      if (period) yield* ledger.ofPeriod(accountId, period);
    }

    const report = await reconcile({
      settlement: charges(),
      ledger: payments(),
      // A charge may settle days after its order.
      lookUp: (references) => ledger.ofOrders(accountId, references.filter(isOrderId)),
    });
    return { period, ...report };
  }
}

function widen(period: Period | null, day: string): Period {
  const { from, to } = period ?? { from: day, to: day };
  return { from: day < from ? day : from, to: day > to ? day : to };
}
