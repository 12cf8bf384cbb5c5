import * as is from './formats';
import type { Format } from './formats';

export interface Definition<T> {
  format: Format<T>;
  /** The default as an operator would write it. */
  preset?: string;
  /** The value when it is not set. */
  fallback: T;
}

function preset<T>(format: Format<T>, text: string): Definition<T> {
  const fallback = format.read(text);
  if (fallback === undefined) throw new Error(`The default ${text} is not ${format.expects}`);
  return { format, preset: text, fallback };
}
const optional = <T>(format: Format<T>): Definition<T | undefined> => ({
  format,
  fallback: undefined,
});
const several = <T>(item: Format<T>): Definition<T[]> => ({ format: is.list(item), fallback: [] });
/** Empty until `up` has started its private server; the other commands refuse to run without. */
const serverUrl = (format: Format<string>): Definition<string> => ({ format, fallback: '' });

export const DEFAULT_NAMESPACE = 'hookjet';

/**
 * Every setting. `httpPort` is read from HOOKJET_HTTP_PORT, and so on. Durations become
 * milliseconds and sizes bytes. docs/configuration.md explains each to operators.
 */
export const definitions = {
  // The private servers of `hookjet up`.
  dataDir: preset(is.text, '.hookjet'),
  cacheDir: optional(is.text),
  natsServerBin: optional(is.text),
  natsDownloadUrl: optional(is.baseUrl),
  postgresBinDir: optional(is.text),

  // NATS. A user and password, or a token, go in the URL.
  natsUrl: serverUrl(is.natsUrls),
  /** The first word of every subject and stream, so that installations can share an account. */
  namespace: preset(is.namespace, DEFAULT_NAMESPACE),
  natsCredsFile: optional(is.text),
  natsTlsCaFile: optional(is.text),
  natsTlsCertFile: optional(is.text),
  natsTlsKeyFile: optional(is.text),
  /** Unset, it is 3 where the cluster is large enough, and never fewer than the streams have. */
  streamReplicas: optional(is.integer(1, 5)),
  /**
   * Recorded with the streams when they are made; it bounds how many replicas can share work. Unset,
   * it is 16, or as many as the NATS account has room for.
   */
  partitions: optional(is.integer(1, 256)),
  /** Ingest refuses at 80% of this, which leaves room to finish what was accepted. */
  storageLimit: optional(is.size('1MB', '1000TB')),

  // Postgres.
  /** `readPostgresUrl` checks it, and names the part that is wrong. */
  databaseUrl: serverUrl(is.text),
  databasePoolSize: preset(is.integer(2, 1000), '10'),

  // Keys.
  operatorKey: optional(is.matching(/^[!-~]{32,}$/, 'at least 32 ASCII characters, with no space')),
  secretsKey: optional(is.encryptionKey),
  /** These only decrypt, so that the key can be rotated with no downtime. */
  previousSecretsKeys: several(is.encryptionKey),

  // Listening. Port 0 picks a free port.
  host: preset(is.host, '127.0.0.1'),
  httpPort: preset(is.port, '8470'),
  grpcPort: preset(is.port, '8471'),
  opsPort: preset(is.port, '8472'),
  publicUrl: optional(is.baseUrl),

  // Reaching customers.
  allowNetworks: several(is.network),
  dnsServers: several(is.resolver),
  proxyUrl: optional(is.httpUrl),

  // The engine.
  /** Of `hookjet up`, at most one for each app. Unset, it follows the cores and the memory. */
  threads: optional(is.integer(1, 4)),
  idempotencyWindow: preset(is.duration('1s', '7d'), '1h'),
  /** With the poll for a free lease, a crashed replica's work moves within 15 seconds. */
  leaseTtl: preset(is.duration('1s', '5m'), '10s'),
  /** Longer than an attempt's usual deadline, and inside Kubernetes' default grace period. */
  stopTimeout: preset(is.duration('100ms', '1h'), '20s'),
  backlogMaxBytes: preset(is.size('1KB', '1000TB'), '4GB'),
  backlogMaxAge: preset(is.duration('1s', '365d'), '7d'),
  /** Unset, it is the longest `log_retention` that a workspace or an endpoint uses. */
  history: optional(is.duration('1s', '3650d')),
  retentionInterval: preset(is.duration('100ms', '1d'), '1m'),

  // Limits on what callers send.
  maxEventBytes: preset(is.size('1KB', '32MB'), '1MB'),
  maxEventDepth: preset(is.integer(2, 2000), '256'),
  maxRecipients: preset(is.integer(1, 1_000_000), '10000'),
  maxBatchEvents: preset(is.integer(1, 100_000), '1000'),
  maxBatchBytes: preset(is.size('1KB', '256MB'), '16MB'),
  /** What the refusals that are kept whole may take in Postgres. */
  maxRefusalBytes: preset(is.size('1KB', '1TB'), '256MB'),
  maxEndpoints: preset(is.integer(1, 1_000_000), '10000'),
  /** Management requests a second for one workspace key or portal link; 0 for no limit. */
  apiRateLimit: preset(is.integer(0, 1_000_000), '100'),

  // Telling people what happened.
  smtpUrl: optional(is.url('smtp', 'smtps')),
  mailFrom: optional(is.matching(/^\P{Cc}+@\P{Cc}+$/u, 'a mail address, with or without a name')),
  operationsWorkspace: optional(is.text),
  logLevel: preset(is.oneOf('debug', 'info', 'warn', 'error', 'silent'), 'info'),
  logFormat: preset(is.oneOf('json', 'text'), 'json'),
  otlpEndpoint: optional(is.baseUrl),

  // The portal.
  portalName: preset(is.text, 'Hookjet'),
  portalLogoUrl: optional(is.httpUrl),
  portalColor: preset(is.matching(/^#[\da-f]{6}$/i, 'a colour such as "#4f46e5"'), '#4f46e5'),
  portalOrigins: several(is.origin),
  portalLinkTtl: preset(is.duration('1s', '30d'), '1h'),
  /** Where requests come from, as customers' firewalls see it. It is only shown. */
  sourceAddresses: several(is.addressOrNetwork),

  // The console.
  console: preset(is.oneOf('on', 'off'), 'on'),
  consoleSessionTtl: preset(is.duration('1s', '30d'), '12h'),

  // Client commands. Without these they talk to the local `up`.
  url: optional(is.baseUrl),
  key: optional(is.matching(/^[!-~]+$/, 'ASCII characters with no space')),
  /** The producer's own database, for `hookjet relay`. `readPostgresUrl` checks it. */
  outboxUrl: optional(is.text),
};

export type SettingValues = {
  readonly [Field in keyof typeof definitions]: (typeof definitions)[Field]['fallback'];
};

export const variableOf = (field: string): string =>
  `HOOKJET_${field.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

export type Environment = Record<string, string | undefined>;

/** Settings that cannot be used, one line each. It never holds a value, which may be a secret. */
export class SettingsError extends Error {
  constructor(readonly faults: string[]) {
    super(faults.join('\n'));
  }
}
