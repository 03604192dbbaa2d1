import { SANDBOX_SECRET_KEY, SANDBOX_WEBHOOK_SECRET } from '../../sandbox/src/credentials';
import { Environment } from './environment';

const DEMO_KEYS = 'demo-account-1:demo-key-1,demo-account-2:demo-key-2';

/** Where the card gateway and the bank are, and the secrets shared with them. */
export interface ProviderSettings {
  stripeUrl: URL;
  stripeSecretKey: string;
  webhookSecret: string;
  bankUrl: URL;
  bankSecretKey: string;
}

/** The service's environment, checked once at start. A timing that is not set is the library's. */
export class Settings {
  readonly host: string;
  readonly port: number;
  readonly metricsPort?: number;
  readonly database: { url: string; replicaUrl?: string } | { directory: string };
  /** Set only where no real money moves. Demo keys and fault switches depend on it. */
  readonly sandboxUrl?: string;
  readonly providers: ProviderSettings;
  readonly apiKeys: { accountId: string; key: string }[];
  readonly kafkaBrokers?: string[];
  readonly rabbitmqUrl?: string;
  readonly completer: boolean;
  readonly leaseMs?: number;
  readonly retentionMs?: number;
  readonly pollMs?: number;
  readonly maxBackoffMs?: number;
  readonly parkAfterMs?: number;
  readonly bankSettleMs?: number;
  readonly gatewayKeyLifetimeMs: number;
  readonly gatewaySettleMs: number;
  readonly callTimeoutMs: number;
  readonly orderLifetimeMs: number;

  constructor(env: NodeJS.ProcessEnv) {
    const read = new Environment(env);
    this.host = read.text('HOST') ?? '127.0.0.1';
    this.port = read.wholeNumber('PORT', 0) ?? 3000;
    this.metricsPort = read.wholeNumber('METRICS_PORT');
    this.sandboxUrl = read.url('SANDBOX_URL')?.origin;
    this.database = databaseSettings(read);
    this.providers = this.sandboxUrl ? sandboxProviders(this.sandboxUrl) : realProviders(read);
    this.apiKeys = this.sandboxUrl
      ? [...parseKeys(DEMO_KEYS), ...parseKeys(read.text('API_KEYS'))]
      : parseKeys(read.required('API_KEYS'));
    this.kafkaBrokers = read.text('KAFKA_BROKERS')?.split(',');
    this.rabbitmqUrl = read.text('RABBITMQ_URL');
    if (this.kafkaBrokers && this.rabbitmqUrl) {
      throw new Error('Both KAFKA_BROKERS and RABBITMQ_URL are set. Keep one.');
    }
    this.completer = read.onOrOff('COMPLETER') ?? true;
    this.leaseMs = read.wholeNumber('LEASE_MS');
    this.retentionMs = read.wholeNumber('RETENTION_MS');
    this.pollMs = read.wholeNumber('POLL_MS');
    this.maxBackoffMs = read.wholeNumber('MAX_BACKOFF_MS');
    this.parkAfterMs = read.wholeNumber('PARK_AFTER_MS');
    this.bankSettleMs = read.wholeNumber('BANK_SETTLE_MS');
    // Stripe keeps a key for a day, and its search may be an hour behind.
    this.gatewayKeyLifetimeMs = read.wholeNumber('GATEWAY_KEY_LIFETIME_MS') ?? 24 * 3_600_000;
    this.gatewaySettleMs = read.wholeNumber('GATEWAY_SETTLE_MS') ?? 3_600_000;
    this.callTimeoutMs = read.wholeNumber('CALL_TIMEOUT_MS') ?? 30_000;
    this.orderLifetimeMs = read.wholeNumber('ORDER_LIFETIME_MS') ?? 48 * 3_600_000;
  }
}

function databaseSettings(read: Environment): Settings['database'] {
  const directory = read.text('DATABASE_DIRECTORY');
  if (directory && !read.text('DATABASE_URL')) return { directory };
  return { url: read.required('DATABASE_URL'), replicaUrl: read.text('DATABASE_REPLICA_URL') };
}

function sandboxProviders(url: string): ProviderSettings {
  return {
    stripeUrl: new URL(url),
    stripeSecretKey: SANDBOX_SECRET_KEY,
    webhookSecret: SANDBOX_WEBHOOK_SECRET,
    bankUrl: new URL('/bank/transfers', url),
    bankSecretKey: SANDBOX_SECRET_KEY,
  };
}

function realProviders(read: Environment): ProviderSettings {
  return {
    stripeUrl: new URL('https://api.stripe.com'),
    stripeSecretKey: read.required('STRIPE_SECRET_KEY'),
    webhookSecret: read.required('WEBHOOK_SECRET'),
    bankUrl: read.url('BANK_URL') ?? read.missing('BANK_URL'),
    bankSecretKey: read.required('BANK_SECRET_KEY'),
  };
}

function parseKeys(list?: string): Settings['apiKeys'] {
  return (list?.split(',') ?? []).map((pair) => {
    const [, accountId, key] = /^([\w-]+):(\S+)$/.exec(pair.trim()) ?? [];
    if (!key) throw new Error('API_KEYS must be like "account-1:key-1,account-2:key-2".');
    return { accountId, key };
  });
}
