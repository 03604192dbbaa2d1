import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { postgresPrograms } from '../support/cluster';
import { ROOT } from '../support/server-process';
import { OUTAGES } from './faults/outages';

const TIMEOUT_MS = 420_000;
const WITH_PHASES = 'payments,refunds,payouts';

/** Runs the command, and reads the last cell of each row of its tables by any other cell. */
function chaos(words: string, variables = {}) {
  const options = { env: { ...process.env, ...variables }, timeout: TIMEOUT_MS - 20_000 };
  const command = [join(ROOT, 'dist/test/chaos/main.js'), ...words.split(' ')];
  return new Promise<{ code: unknown; output: string; figures: Record<string, number> }>((done) => {
    execFile(process.execPath, command, options, (error, out, log) => {
      const rows = out.split('\n').map((line) => line.split(/[|`]/).map((cell) => cell.trim()));
      const figures = Object.fromEntries(
        rows.flatMap((cells) =>
          cells.map((cell) => [cell, Number(cells.at(-2)?.replace(',', ''))]),
        ),
      );
      done({ code: error ? error.code : 0, output: out + log, figures });
    });
  });
}

(postgresPrograms() ? describe : describe.skip)('the chaos run', () => {
  jest.setTimeout(TIMEOUT_MS);

  it('finds no breach in a minute of every fault', async () => {
    const { code, output, figures } = await chaos('--seconds 60 --operations 1000 --seed 1');

    expect(output).toMatch(/No breach$/m);
    expect(code).toBe(0);
    const happened = [
      ...Object.keys(OUTAGES),
      ...['lose_response', 'error_after', 'webhook_duplicate', 'webhook_late'],
      ...['Charges', 'Refunds', 'Transfers'].map((kind) => `${kind} in the ledger`),
      'Operations completed after their client had gone',
      'Operations taken over',
      'Operations parked',
    ];
    expect(happened.filter((name) => !(figures[name] > 0))).toEqual([]);
    // These figures are the operations that need an operator.
    expect(figures.tips).toBeGreaterThan(0);
    expect([figures['keyed-charges'], figures.quotes]).toEqual([0, 0]);
  });

  // With just the faults and the handlers that expose it, and only until it is caught.
  it.each([
    ['no-fencing', 'freeze', WITH_PHASES, 'Nothing left open'],
    ['no-mark', 'kill', 'tips,rows', 'No effect of a plain handler twice'],
    [
      'random-provider-key',
      'lose_response,error_after',
      WITH_PHASES,
      'Nothing charged, refunded or paid out twice',
    ],
    ['record-outside-transaction', 'drop,drop_acknowledgement', WITH_PHASES, 'Nothing left open'],
    ['marker-outside-transaction', 'drop,drop_commit', WITH_PHASES, 'Each wallet credited once'],
  ])('catches the sabotage %s', async (sabotage, faults, routes, check) => {
    const { code, output } = await chaos(
      `--sabotage ${sabotage} --only ${faults} --routes ${routes} --pace 20 --check-every 5 --seconds 120 --seed 1`,
      // A sabotage can leave an operation open for ever, and the run would wait minutes for it.
      { CHAOS_GIVE_UP_MS: '20000' },
    );

    expect(output).toContain(`BREACH of "${check}"`);
    expect(code).toBe(1);
  });

  it('refuses a fault that it does not know, and names those that it does', async () => {
    const { code, output } = await chaos('--only earthquake');

    expect(output).toContain('Choose from kill, terminate');
    expect(code).toBe(2);
  });
});
