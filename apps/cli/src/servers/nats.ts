import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import type { Program } from './programs';
import { ServerProcess } from './server-process';

/** The broker's default of 1 MiB would not hold an event at the size limit with its envelope. */
const MAX_PAYLOAD = 8 * 1024 * 1024;

export interface NatsOptions {
  program: Program;
  directory: string;
  port: number;
  credentials: { token: string } | { user: string; password: string };
  /** More of nats-server's configuration. */
  config?: { jetstream?: object; [name: string]: unknown };
}

export function privateNats(options: NatsOptions): ServerProcess {
  const { program, port, credentials } = options;
  const directory = resolve(options.directory);
  const configFile = join(directory, 'nats.conf');
  const config = {
    listen: `127.0.0.1:${port}`,
    max_payload: MAX_PAYLOAD,
    authorization: credentials,
    ...options.config,
    jetstream: { store_dir: directory, ...options.config?.jetstream },
  };
  const parts =
    'token' in credentials ? [credentials.token] : [credentials.user, credentials.password];
  const login = parts.map(encodeURIComponent).join(':');
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  return new ServerProcess({
    name: 'NATS',
    url: `nats://${login}@127.0.0.1:${port}`,
    directory,
    file: program.path,
    args: ['--config', configFile],
    env: program.env,
    signal: 'SIGINT',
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
