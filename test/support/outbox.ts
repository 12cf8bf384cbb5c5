import { Client } from 'pg';
import { SCHEMA } from '../../apps/cli/src/relay/schema';
import { type App, type AppOptions, type AppView, startApp } from './app';
import type { Env } from './command';
import { closeLater } from './leftovers';
import { createDatabase, query } from './postgres';
import { until } from './until';

export const INSERT = 'INSERT INTO hookjet_outbox (event) VALUES ($1)';

/** A producer's database, with the outbox in it. */
export class TestOutbox {
  constructor(readonly url: string) {}

  /** In one transaction. A string is an event's text. */
  async insert(...events: (object | string)[]): Promise<void> {
    const texts = events.map((each) => (typeof each === 'string' ? each : JSON.stringify(each)));
    await this.query('insert into hookjet_outbox (event) select unnest($1::text[])', [texts]);
  }

  /** A connection in an open transaction. */
  async begin(): Promise<Client> {
    const client = new Client({ connectionString: this.url }).on('error', () => undefined);
    closeLater(() => client.end());
    await client.connect();
    await client.query('begin');
    return client;
  }

  query(sql: string, values?: unknown[]): ReturnType<typeof query> {
    return query(this.url, sql, values);
  }

  async count(): Promise<number> {
    return (await this.query('select count(*)::int from hookjet_outbox'))[0].count;
  }

  async emptied(): Promise<void> {
    await until(async () => (await this.count()) === 0, { what: 'the outbox to be empty' });
  }

  startRelay(hookjet: AppView, env: Env = {}, options?: AppOptions): Promise<App> {
    const settings = { HOOKJET_URL: hookjet.url, HOOKJET_KEY: hookjet.operatorKey };
    return startApp('relay', { HOOKJET_OUTBOX_URL: this.url, ...settings, ...env }, options);
  }
}

/** In a new database on the server of this URL. */
export async function createOutbox(serverUrl: string): Promise<TestOutbox> {
  const outbox = new TestOutbox(await createDatabase(serverUrl));
  await outbox.query(SCHEMA);
  return outbox;
}

export const isAtWork = async (relay: App): Promise<boolean> =>
  (await relay.metric('hookjet_relay_active')) === 1;

/** Waits until exactly one of these relays is at work, and puts that one first. */
export function byWork(relays: App[]): Promise<App[]> {
  return until(
    async () => {
      const working = await Promise.all(relays.map(isAtWork));
      const active = relays.filter((_, index) => working[index]);
      return active.length === 1 && [...active, ...relays.filter((each) => each !== active[0])];
    },
    { what: 'one relay to be at work' },
  );
}
