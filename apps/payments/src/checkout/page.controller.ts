import { Controller, Get, Header, NotFoundException, Param, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Response } from 'express';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Public } from '../accounts/public.decorator';

const root = join(dirname(require.resolve('payonce/package.json')), 'apps/payments/public');
const headers = { 'Content-Security-Policy': "default-src 'self'; frame-ancestors 'none'" };

/** Serves the page, and `payonce/client` for it. */
@Public()
@ApiExcludeController()
@Controller()
export class PageController {
  private readonly files = readdirSync(root);
  private client?: string;

  @Get()
  page(@Res() response: Response): void {
    response.sendFile('index.html', { root, headers });
  }

  /** An application's own bundler would do this when it builds the page. */
  @Get('checkout/payonce-client.js')
  @Header('Content-Type', 'text/javascript')
  async clientModule(): Promise<string> {
    if (this.client) return this.client;
    const { build } = await import('esbuild');
    const stdin = { contents: `export { sendOnce } from 'payonce/client';`, resolveDir: root };
    const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
    return (this.client = outputFiles[0].text);
  }

  @Get('checkout/:file')
  file(@Param('file') file: string, @Res() response: Response): void {
    if (!this.files.includes(file)) throw new NotFoundException();
    response.sendFile(file, { root, headers });
  }
}
