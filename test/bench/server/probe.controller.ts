import { Controller, Get } from '@nestjs/common';
import { Session } from 'node:inspector/promises';
import { liveBytes } from '../../support/live-bytes';
import { Payments } from './payments';

/** A contender's memory, in bytes. */
export interface Memory {
  live: number;
  resident: number;
}

/** What the harness asks a contender between runs. */
@Controller('probe')
export class ProbeController {
  private readonly inspector = new Session();

  constructor(private readonly payments: Payments) {}

  @Get('counts')
  counts(): { runs: number; charges: number } {
    return { runs: this.payments.runs, charges: this.payments.charges };
  }

  @Get('memory')
  memory(): Memory {
    return { live: liveBytes(), resident: process.memoryUsage.rss() };
  }

  @Get('start-profile')
  async startProfile(): Promise<object> {
    this.inspector.connect();
    await this.inspector.post('Profiler.enable');
    await this.inspector.post('Profiler.start');
    return {};
  }

  @Get('stop-profile')
  async stopProfile(): Promise<object> {
    const { profile } = await this.inspector.post('Profiler.stop');
    this.inspector.disconnect();
    return profile;
  }
}
