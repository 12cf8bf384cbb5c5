import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import type { Program } from './programs';
import { ServerProcess } from './server-process';

/** The broker's default of 1 MiB would not hold an event at the size limit with its envelope. */
const MAX_PAYLOAD = 8 * 1024 * 1024;

export interface Login {
  user: string;
  password: string;
}

/** It can neither read the streams nor see another producer's request, which holds a key. */
interface Producer extends Login {
  /** All that it may publish to. */
  subjects: string[];
}

export interface NatsOptions {
  program: Program;
  directory: string;
  port: number;
  /** NATS takes a token only as the sole way in. */
  credentials: { token: string } | (Login & { producer?: Producer });
  /** More of nats-server's configuration. */
  config?: { jetstream?: object; [name: string]: unknown };
}

export function natsUrl(port: number, login: { token: string } | Login): string {
  const parts = 'token' in login ? [login.token] : [login.user, login.password];
  return `nats://${parts.map(encodeURIComponent).join(':')}@127.0.0.1:${port}`;
}

function authorizationFor(credentials: NatsOptions['credentials']): object {
  if ('token' in credentials) return credentials;
  const { producer, ...hookjet } = credentials;
  if (!producer) return { users: [hookjet] };
  const { subjects: publish, ...login } = producer;
  return { users: [hookjet, { ...login, permissions: { publish, subscribe: ['_INBOX.>'] } }] };
}

export function privateNats(options: NatsOptions): ServerProcess {
  const { program, port, credentials } = options;
  const directory = resolve(options.directory);
  const configFile = join(directory, 'nats.conf');
  const config = {
    listen: `127.0.0.1:${port}`,
    max_payload: MAX_PAYLOAD,
    authorization: authorizationFor(credentials),
    ...options.config,
    // By default JetStream confirms a write at once, and flushes it within two minutes.
    jetstream: { store_dir: directory, sync_interval: 'always', ...options.config?.jetstream },
  };
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  return new ServerProcess({
    name: 'NATS',
    url: natsUrl(port, credentials),
    directory,
    file: program.path,
    args: ['--config', configFile],
    env: program.env,
    signal: 'SIGINT',
    // All that it confirmed is on disk, and after a full disk it may never end by itself.
    stopTimeoutMs: 5000,
    prepare: () => writeFile(configFile, JSON.stringify(config, null, 2), { mode: 0o600 }),
    answers: () => greets(port),
  });
}

/** The server greets clients only once JetStream has recovered its store. */
async function greets(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  try {
    const [greeting] = (await once(socket, 'data', { signal: AbortSignal.timeout(2000) })) as [
      Buffer,
    ];
    return greeting.toString().startsWith('INFO ');
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
