import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AppView, startApp } from './app';
import type { Certificate } from './certificates';
import type { Env } from './command';
import { query } from './postgres';
import { createSurroundings } from './surroundings';

/** Carries the stack's description from Jest's global set-up to its workers. */
const VARIABLE = 'TEST_SHARED_HOOKJET';

interface Description {
  env: Env;
  logFile: string;
  natsUrl: string;
  natsProducerUrl: string;
  databaseUrl: string;
  authority: Certificate;
}

/** The `hookjet up` that all test files use at once. A test must not stop or reconfigure it. */
export class SharedHookjet extends AppView {
  readonly natsUrl: string;
  readonly natsProducerUrl: string;
  readonly databaseUrl: string;
  /** The apps trust the certificates that this issues. */
  readonly authority: Certificate;

  constructor({ env, logFile, natsUrl, natsProducerUrl, databaseUrl, authority }: Description) {
    super(env, logFile);
    this.natsUrl = natsUrl;
    this.natsProducerUrl = natsProducerUrl;
    this.databaseUrl = databaseUrl;
    this.authority = authority;
  }

  query(sql: string, values?: unknown[]): ReturnType<typeof query> {
    return query(this.databaseUrl, sql, values);
  }
}

export const hasSharedHookjet = (): boolean => process.env[VARIABLE] !== undefined;

export function sharedHookjet(): SharedHookjet {
  const description = process.env[VARIABLE];
  if (!description) throw new Error('The shared stack exists only under Jest, for files in test/');
  return new SharedHookjet(JSON.parse(description));
}

export async function startSharedHookjet(): Promise<void> {
  const { env, authority } = await createSurroundings();
  const app = await startApp('up', { ...env, HOOKJET_THREADS: process.env.TEST_THREADS });
  const running = JSON.parse(readFileSync(join(app.directory, '.hookjet/running.json'), 'utf8'));
  const description: Description = {
    env: app.env,
    logFile: app.logFile,
    natsUrl: running.nats_url,
    natsProducerUrl: running.nats_producer_url,
    databaseUrl: running.database_url,
    authority,
  };
  process.env[VARIABLE] = JSON.stringify(description);
}
