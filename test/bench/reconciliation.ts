import { execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  readSettlement,
  reconcile,
  type ReconciliationEntry,
  type ReconciliationReport,
} from 'payonce';
import { ROOT } from '../support/server-process';

/** What one reconciliation took. */
export interface ReconciliationMeasurement {
  rows: number;
  seconds: number;
  /** The peak resident memory of the whole process. */
  peakMegabytes: number;
  counts: ReconciliationReport['counts'];
}

const DOUBLE_CHARGE_EVERY = 10_000;

/**
 * Reconciles a settlement file of `rows` charges, one in 10,000 of them a double, with a generated
 * ledger. It runs in a process of its own, so that the memory is that of the job alone.
 */
export async function measureReconciliation(rows = 1_000_000): Promise<ReconciliationMeasurement> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'payonce-settlement-'));
  const file = join(folder.path, 'settlement.csv');
  await writeFile(file, settlementFile(rows));
  const program = [join(ROOT, 'dist/test/bench/reconciliation.js'), file, String(rows)];
  const { stdout } = await promisify(execFile)(process.execPath, program);
  return JSON.parse(stdout) as ReconciliationMeasurement;
}

const isDouble = (row: number): boolean => row % DOUBLE_CHARGE_EVERY === 0;

function charge(row: number): ReconciliationEntry {
  const order = isDouble(row) ? row - 1 : row;
  return {
    id: `ch_${String(row).padStart(24, '0')}`,
    reference: `00000000-0000-4000-8000-${String(order).padStart(12, '0')}`,
    amount: 100 + ((order * 7919) % 500_000),
    currency: 'EUR',
  };
}

function* settlementFile(rows: number): Generator<string> {
  let text = 'id,type,reference,amount,currency,date\n';
  for (let row = 1; row <= rows; row++) {
    const { id, reference, amount, currency } = charge(row);
    text += `${id},charge,${reference},${(amount / 100).toFixed(2)},${currency},2026-06-30\n`;
    if (text.length < 65_536) continue;
    yield text;
    text = '';
  }
  yield text;
}

// Backwards, so that nothing is gained from the two sides being in one order.
function* ledger(rows: number): Generator<ReconciliationEntry> {
  for (let row = rows; row >= 1; row--) if (!isDouble(row)) yield charge(row);
}

async function run(file: string, rows: number): Promise<ReconciliationMeasurement> {
  const start = performance.now();
  const settlement = readSettlement(createReadStream(file));
  const { counts } = await reconcile({ ledger: ledger(rows), settlement });
  const seconds = (performance.now() - start) / 1000;
  return { rows, seconds, peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6, counts };
}

if (require.main === module) {
  const [file, rows] = process.argv.slice(2);
  void run(file, Number(rows)).then((measured) => console.log(JSON.stringify(measured)));
}
