import { setTimeout as sleep } from 'node:timers/promises';
import { headers, type NatsConnection } from 'nats';
import { Pool } from 'pg';
import { type Api, closeLater, succeeded, until } from '../support';
import { INSERT, type TestOutbox } from '../support/outbox';
import { chance } from './chance';
import type { Offer } from './producer';
import type { Scene, WayName } from './scene';

/** One way into Hookjet. */
export interface Way {
  /** Marks the offers for which a promise was given. It never rejects. */
  publish(batch: Offer[]): Promise<void>;
  /** Whether Hookjet has taken all that was handed to it this way. */
  isDrained(): Promise<boolean>;
}

const RETRY_PAUSE_MS = 250;
/**
 * An event that is refused for this long was never accepted, and nothing is promised for it. It is
 * longer than any fault's outage, but 2.10.27 can refuse one id for a whole idempotency window.
 */
const PATIENCE_MS = 30_000;
const STREAM = 'ORDERS';
const SOURCE = '/v1/sources/orders';
const ROLLED_BACK = 0.15;
const LATE = 0.15;
const LATEST_MS = 1500;

const eventOf = ({ name, hasId, customer }: Offer): object =>
  customer.workspace.event({
    id: hasId ? name : undefined,
    data: { sent_as: name, has_id: hasId, text: 'x'.repeat(200) },
  });

/** As a careful service would: each event has an id, and is offered until it is accepted. */
function rest(apis: Api[]): Way {
  let turn = 0;
  return {
    async publish(batch) {
      const deadline = Date.now() + PATIENCE_MS;
      for (let left = batch; Date.now() < deadline; await sleep(RETRY_PAUSE_MS)) {
        const answer = await apis[turn++ % apis.length]
          .post('/v1/events/batch', { events: left.map(eventOf) })
          .catch(() => undefined);
        left.forEach(
          (offer, index) => (offer.accepted = answer?.body?.results?.[index].id === offer.name),
        );
        left = left.filter(({ accepted }) => !accepted);
        if (left.length === 0) return;
      }
    },
    isDrained: async () => true,
  };
}

/** Each message is published once: a second copy with no id would rightly be a second event. */
async function source({ seed, stack }: Scene, api: Api): Promise<Way> {
  let connection: NatsConnection = await stack.nats.connect();
  let connecting: Promise<unknown> | undefined;
  closeLater(() => connection.close());
  const reconnect = (): Promise<unknown> =>
    (connecting ??= connection
      .close()
      .then(async () => (connection = await stack.nats.connect()))
      .catch(() => undefined)
      .finally(() => (connecting = undefined)));

  const { streams } = await connection.jetstreamManager();
  const config = { name: STREAM, subjects: ['orders.>'], num_replicas: stack.nats.nodes.length };
  await until(() => streams.add(config));
  await succeeded(api.put(SOURCE, { stream: STREAM, subject: 'orders.>', start: 'all' }));

  async function publishOne(offer: Offer): Promise<void> {
    const options = { headers: headers(), timeout: 5000 };
    if (!offer.hasId && chance(seed, `header ${offer.name}`) < 0.5)
      options.headers.set('Nats-Msg-Id', offer.name);
    await connection.jetstream().publish('orders.new', JSON.stringify(eventOf(offer)), options);
    offer.accepted = true;
  }
  return {
    async publish(batch) {
      if (connection.isClosed()) await reconnect();
      await Promise.allSettled(batch.map(publishOne));
    },
    isDrained: async () => (await succeeded(api.get(SOURCE))).lag === 0,
  };
}

/** A batch is a transaction. Some roll back, and some commit long after later ones. */
function outbox(seed: number, table: TestOutbox): Way {
  const pool = new Pool({ connectionString: table.url, max: 20, connectionTimeoutMillis: 5000 });
  pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
  closeLater(() => pool.end());

  async function transact(batch: Offer[]): Promise<void> {
    const luck = (question: string): number => chance(seed, `${question} ${batch[0].name}`);
    const rollsBack = luck('rollback') < ROLLED_BACK;
    for (const offer of batch) offer.rolledBack = rollsBack;
    const client = await pool.connect();
    try {
      await client.query('begin');
      for (const offer of batch) await client.query(INSERT, [eventOf(offer)]);
      if (luck('late') < LATE) await sleep(LATEST_MS * luck('delay'));
      await client.query(rollsBack ? 'rollback' : 'commit');
      for (const offer of batch) offer.accepted = !rollsBack;
      client.release();
    } catch (error) {
      // A commit that got no answer may have happened, so these are neither promised nor forbidden.
      client.release(error as Error);
    }
  }
  return {
    publish: (batch) => transact(batch).catch(() => undefined),
    isDrained: async () => (await table.count()) === 0,
  };
}

export async function openWays(scene: Scene): Promise<Map<WayName, Way>> {
  const apis = scene.apps.slice(0, 2).map(({ api }) => api);
  const ways = new Map<WayName, Way>([['rest', rest(apis)]]);
  if (scene.ways.includes('source')) ways.set('source', await source(scene, apis[0]));
  if (scene.outbox) ways.set('outbox', outbox(scene.seed, scene.outbox));
  return ways;
}
