import { execFileSync } from 'node:child_process';
import { ROOT } from '../support/server-process';

const NAMES = '{ readSettlement, reconcile, SettlementFileError }';

it.each([
  ['commonjs', `const ${NAMES} = require('payonce'); const { cache } = require;`],
  [
    'module',
    `import ${NAMES} from 'payonce'; import { createRequire } from 'node:module';
     const { cache } = createRequire(process.cwd() + '/');`,
  ],
])('loads reconciliation and csv-parse only when they are first used (%s)', (type, imports) => {
  const program = `${imports}
    const loaded = () => ['libs/reconciliation/', 'node_modules/csv-parse/']
      .map((folder) => Object.keys(cache).some((file) => file.includes(folder)));
    const before = loaded();
    const run = (file) => reconcile({ ledger: [], settlement: readSettlement(file) });
    Promise.all([
      run('Charge ID;Order ID;Amount;Currency\\nch_1;order-1;12,50;EUR'),
      run('nonsense').catch((error) => error instanceof SettlementFileError),
    ]).then(([{ discrepancies }, isOwnError]) =>
      console.log(JSON.stringify({ before, after: loaded(), found: discrepancies.length, isOwnError })));`;

  const options = { cwd: ROOT, encoding: 'utf8' } as const;
  const output = execFileSync(process.execPath, [`--input-type=${type}`, '-e', program], options);
  expect(JSON.parse(output)).toEqual({
    before: [false, false],
    after: [true, true],
    found: 1,
    isOwnError: true,
  });
});
