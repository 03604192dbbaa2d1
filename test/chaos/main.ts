import { progress } from '../bench/harness/progress';
import { postgresPrograms } from '../support/cluster';
import { interruption } from '../support/interruption';
import { countBreaches } from './checks/checks';
import { BROKEN_RUN, type ChaosOptions, parseOptions } from './options';
import { report } from './report';
import { Run } from './run';
import { startWorld } from './world/world';

async function main(options: ChaosOptions, interrupted: AbortSignal): Promise<number> {
  if (!postgresPrograms()) throw new Error('The run needs a PostgreSQL server: install one.');
  const { seed, sabotage } = options;
  progress(`Starting with seed ${seed}${sabotage ? ` and the sabotage ${sabotage}` : ''}`);
  await using parts = new AsyncDisposableStack();
  const run = new Run(await startWorld(parts, sabotage), options, interrupted);

  progress('Injecting faults');
  const { evidence, findings } = await run.perform();
  console.log(await report(run, evidence, findings));
  const breaches = countBreaches(findings);
  progress(breaches === 0 ? 'No breach' : `${breaches} breaches, with seed ${seed}`);
  return breaches === 0 ? 0 : 1;
}

const interrupted = interruption(() => progress('Stopping'));
void main(parseOptions(process.argv.slice(2)), interrupted)
  .catch((error: unknown) => {
    if (!interrupted.aborted) console.error(error);
    return BROKEN_RUN;
  })
  .then((code) => process.exit(code));
