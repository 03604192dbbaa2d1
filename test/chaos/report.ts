import { format } from 'prettier';
import type { FaultKind } from '../../apps/sandbox/src/faults/fault';
import { toMarkdown } from '../bench/report/table';
import type { Findings } from './checks/checks';
import type { Evidence } from './checks/evidence';
import { hasMoved } from './checks/subjects';
import { type OutageName, OUTAGES } from './faults/outages';
import { PROVIDER_FAULTS } from './faults/provider-faults';
import { isPlain, ROUTES } from './routes';
import type { Run } from './run';

const EXAMPLES = 3;
const MAX_ERROR_LENGTH = 70;

type Line = (string | number)[];

/** Markdown tables of the work, the faults and the checks, and then the first breaches. */
export async function report(run: Run, evidence: Evidence, findings: Findings): Promise<string> {
  const checks = findings.map(([name, breaches]): Line => [name, breaches.length]);
  const tables = [
    table(['Work', 'Count'], work(run, evidence)),
    table(['Handler', 'Name', 'Operations', 'Need an operator'], handlers(evidence), 2),
    table(['Needs an operator', 'Effect', 'Last error', 'Operations'], causes(evidence)),
    table(['Outage', 'Name', 'Struck'], outages(run)),
    table(['Fault of a provider', 'Name', 'Struck'], await providerFaults(run)),
    table(['Check', 'Breaches'], checks),
  ];
  const examples = findings.flatMap(([name, breaches]) =>
    breaches.slice(0, EXAMPLES).map((breach) => `BREACH of "${name}": ${breach}\n`),
  );
  return [await format(tables.join('\n\n'), { parser: 'markdown' }), ...examples].join('\n');
}

function work({ crowd, elapsedMs }: Run, { intents, operations, ledger }: Evidence): Line[] {
  const stored = [...operations.values()];
  const unseen = intents.filter(
    ({ key, answers }) => answers.length === 0 && operations.get(key)?.state === 'completed',
  );
  const moved = (type: string): number =>
    ledger.filter((entry) => entry.type === type && hasMoved(entry)).length;
  return [
    ['Seconds under faults', Math.round(elapsedMs / 1000)],
    ['Requests', crowd.requests],
    ['Operations answered', crowd.answered],
    ['Operations completed after their client had gone', unseen.length],
    ['Operations taken over', stored.filter(({ attempts }) => attempts > 1).length],
    ['Operations parked', stored.filter(({ state }) => state === 'parked').length],
    ['Charges in the ledger', moved('charge')],
    ['Refunds in the ledger', moved('refund')],
    ['Transfers in the ledger', moved('transfer')],
  ];
}

function handlers({ intents, operations }: Evidence): Line[] {
  return Object.entries(ROUTES).map(([name, { title }]): Line => {
    const states = intents.flatMap(
      ({ route, key }) => (route === name && operations.get(key)?.state) || [],
    );
    const stuck = states.filter((state) => state === 'parked' || state === 'interrupted');
    return [title, `\`${name}\``, states.length, stuck.length];
  });
}

/** Where the effect did not happen, the operator only has to find that out. */
function causes({ intents, operations, plainEffects }: Evidence): Line[] {
  const happened = new Set(plainEffects.map(({ note }) => note));
  const lines = intents.flatMap((intent) => {
    const { state, lastError } = operations.get(intent.key) ?? {};
    if (state !== 'parked' && state !== 'interrupted') return [];
    const effect = happened.has(intent.key) ? 'happened' : isPlain(intent) ? 'did not happen' : '';
    return [[`At /${intent.route}`, effect, lastError?.slice(0, MAX_ERROR_LENGTH) ?? '']];
  });
  return [...Map.groupBy(lines, String).values()].map((same) => [...same[0], same.length]);
}

function outages({ injector }: Run): Line[] {
  const lines = Object.entries(OUTAGES).map(([name, { title }]): Line => {
    return [title, `\`${name}\``, injector.struck.get(name as OutageName) ?? 0];
  });
  return [...lines, ['All outages', '', injector.outages]];
}

async function providerFaults({ world }: Run): Promise<Line[]> {
  const { struck } = await world.sandbox.faults();
  return Object.entries(PROVIDER_FAULTS).map(([name, { title }]): Line => {
    return [title, `\`${name}\``, struck[name as FaultKind] ?? 0];
  });
}

function table(head: string[], lines: Line[], figures = 1): string {
  const cells = lines.map((line) => line.map((cell) => cell.toLocaleString('en-US')));
  return toMarkdown(
    { name: head[0], subjects: head.slice(0, -figures), figures: head.slice(-figures) },
    cells,
  );
}
