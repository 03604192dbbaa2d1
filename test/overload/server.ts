import { Controller, Get } from '@nestjs/common';
import { startShop, World } from '../compatibility/shop';
import { liveBytes } from '../support/live-bytes';

@Controller()
class Heap {
  @Get('heap')
  size(): number {
    return liveBytes();
  }
}

// An instance in a process of its own, so that its memory can be measured.
void startShop(new World(), {
  database: { options: { type: 'postgres', url: process.env.DATABASE_URL } },
  idempotency: { completer: true, reaper: true },
  controllers: [Heap],
}).then(({ url }) => console.log(url));
