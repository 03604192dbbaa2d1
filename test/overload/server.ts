import { Controller, Get } from '@nestjs/common';
import { startShop, World } from '../compatibility/shop';

@Controller()
class Heap {
  /** The bytes that survive a garbage collection. The process needs `--expose-gc`. */
  @Get('heap')
  size(): number {
    gc!();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  }
}

// An instance in a process of its own, so that its memory can be measured.
void startShop(new World(), {
  database: { options: { type: 'postgres', url: process.env.DATABASE_URL } },
  idempotency: { completer: true, reaper: true },
  controllers: [Heap],
}).then(({ url }) => console.log(url));
