import { sendOnce } from 'payonce/client';
import { crashEverywhere } from 'payonce/testing';
import { DataSource } from 'typeorm';
import { Payment, start } from './app.js';

function request(reference: string): { method: string; body: URLSearchParams } {
  return { method: 'POST', body: new URLSearchParams({ reference }) };
}

it('pays once wherever the process dies', async () => {
  const { app, stop } = await start();
  const url = `${await app.getUrl()}/payments`;
  const points = await crashEverywhere(app, {
    send: ({ key }) => fetch(url, { ...request(key), headers: { 'Idempotency-Key': key } }),
    check: async ({ key, answer }) => {
      expect(answer.status).toBe(201);
      expect(await sendOnce(url, { ...request(key), key })).toMatchObject({ outcome: 'succeeded' });
      expect(await app.get(DataSource).manager.countBy(Payment, { reference: key })).toBe(1);
    },
  }).finally(stop);
  expect(points).toContain('after the claim');
}, 120_000);
