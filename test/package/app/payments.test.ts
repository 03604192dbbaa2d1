import { sendOnce } from 'payonce/client';
import { crashEverywhere } from 'payonce/testing';
import { DataSource } from 'typeorm';
import { Payment, start } from './app.js';

it('pays once wherever the process dies', async () => {
  const { app, stop } = await start();
  const url = `${await app.getUrl()}/payments`;
  const points = await crashEverywhere(app, {
    send: ({ key }) =>
      sendOnce(url, { key, method: 'POST', body: new URLSearchParams({ reference: key }) }),
    check: async ({ key, answer }) => {
      expect(answer.outcome).toBe('succeeded');
      expect(await app.get(DataSource).manager.countBy(Payment, { reference: key })).toBe(1);
    },
  }).finally(stop);
  expect(points).toContain('after the claim');
}, 120_000);
