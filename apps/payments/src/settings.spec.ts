import { Settings } from './settings';

const SANDBOX = { DATABASE_URL: 'postgres://127.0.0.1/shop', SANDBOX_URL: 'http://127.0.0.1:4000' };
const REAL = {
  DATABASE_URL: 'postgres://127.0.0.1/shop',
  STRIPE_SECRET_KEY: 'sk_1',
  WEBHOOK_SECRET: 'whsec_1',
  BANK_URL: 'https://bank.example/transfers',
  BANK_SECRET_KEY: 'bank_1',
  API_KEYS: 'shop:key-1',
};

describe('Settings', () => {
  it('has demo keys only with the sandbox', () => {
    expect(new Settings(SANDBOX).apiKeys.map(({ key }) => key)).toEqual([
      'demo-key-1',
      'demo-key-2',
    ]);
    expect(new Settings(REAL).apiKeys).toEqual([{ accountId: 'shop', key: 'key-1' }]);
  });

  it('never gives the sandbox a real secret', () => {
    const { providers } = new Settings({ ...REAL, ...SANDBOX });
    expect(JSON.stringify(providers)).not.toMatch(/sk_1|whsec_1|bank_1|stripe\.com|bank\.example/);
  });

  it.each(Object.keys(REAL))('needs %s without the sandbox', (name) => {
    expect(() => new Settings({ ...REAL, [name]: '' })).toThrow(`${name} is not set`);
  });

  it.each([
    { PORT: 'eighty' },
    { LEASE_MS: '0' },
    { POLL_MS: '1e3' },
    { COMPLETER: 'no' },
    { SANDBOX_URL: '127.0.0.1:4000' },
    { API_KEYS: 'key-without-account' },
    { KAFKA_BROKERS: '127.0.0.1:9092', RABBITMQ_URL: 'amqp://127.0.0.1' },
  ])('names what is wrong with %j', (wrong) => {
    expect(() => new Settings({ ...SANDBOX, ...wrong })).toThrow(Object.keys(wrong)[0]);
  });
});
