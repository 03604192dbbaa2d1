import { randomBytes } from 'node:crypto';
import type { Profiler } from 'node:inspector';
import type { Contender } from '../harness/contender';
import { Field } from '../harness/field';
import { type Load, PHASES, TRIVIAL } from '../harness/load';
import { profileShare } from '../harness/profile-share';
import { run } from '../harness/run';
import { PLATFORMS } from '../options';
import { figure } from '../report/cells';
import { verdict } from '../report/goals';
import type { Table } from '../report/table';
import type { Section } from './section';

const COSTS: Table = {
  name: 'switches',
  subjects: ['Load', 'Platform', 'Switched on'],
  figures: ['Requests a second', 'Against neither', 'Application CPU, µs', 'Of that in their code'],
};

const LOADS = { 'Fresh keys': TRIVIAL, 'Transaction, call, transaction': PHASES };
const THEIR_CODE = /\/src\/telemetry\/|\/@opentelemetry\/|\/cipher\.js$/;

// No build lacks the two features, so a profile shows what they cost when they are off.
const WHEN_OFF = {
  bound: 'under',
  limit: 1,
  unit: '%',
  of: 'of CPU time for telemetry and encryption that are off',
} as const;

/** Telemetry and encryption, on against off. */
export const SWITCHES: Section = {
  name: 'switches',
  title: 'Telemetry and encryption',
  async *measure(rig) {
    const [platform] = rig.options.platform;
    const encryption = [randomBytes(32).toString('base64')];
    await using field = await Field.start(rig, [
      { name: 'payonce', platform, label: 'Neither' },
      { name: 'payonce', platform, label: 'Telemetry', program: 'telemetry' },
      { name: 'payonce', platform, label: 'Encryption', options: { encryption } },
    ]);
    const [off, reporting, encrypting] = field.contenders;
    for (const [title, load] of Object.entries(LOADS)) {
      await field.warmUp(load);
      const results = await field.compare(`${this.name} ${load.path}`, load, { length: 0.5 });
      for (const contender of field.contenders) {
        const { rate, applicationCpu } = results[contender.label];
        const share = 100 * (await shareOfTheirCode(contender, load));
        const ratio = `${(rate / results[off.label].rate).toFixed(2)} ×`;
        const figures = [figure(rate), ratio, figure(applicationCpu), `${share.toFixed(1)}%`];
        yield { table: COSTS, cells: [title, PLATFORMS[platform], contender.label, ...figures] };
        if (contender === off) yield verdict(title, platform, WHEN_OFF, share);
      }
    }
    await checkReports(reporting);
    await checkEncrypts(encrypting);
  },
};

async function shareOfTheirCode(contender: Contender, load: Load): Promise<number> {
  await contender.probe('start-profile');
  await run(contender, load, { seconds: contender.rig.options.seconds });
  await contender.clear();
  return profileShare(await contender.probe<Profiler.Profile>('stop-profile'), THEIR_CODE);
}

async function checkReports(contender: Contender): Promise<void> {
  const { spans, meters } = await contender.probe<{ spans: number; meters: number }>('telemetry');
  if (spans === 0 || meters === 0)
    throw new Error(`Telemetry has ${spans} spans, ${meters} meters.`);
}

async function checkEncrypts(contender: Contender): Promise<void> {
  await run(contender, TRIVIAL, { requests: 1 });
  const readable = await contender.count(`idempotency_keys WHERE answer LIKE '%succeeded%'`);
  if (readable > 0) throw new Error('With encryption on, an answer was stored as it is.');
}
