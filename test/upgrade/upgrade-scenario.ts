import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { HookjetClient } from '@hookjet/client';
import {
  type Api,
  closeLater,
  eventIds,
  eventually,
  type Json,
  type Receiver,
  startReceiver,
  succeeded,
  until,
  type Workspace,
} from '../support';
import { replayTarget } from '../incidents/replays';

/** A workspace with one endpoint, and the ids of the events that it must get. */
interface Customer {
  workspace: Workspace;
  endpoint: Json;
  receiver: Receiver;
  /** The events that were answered with a 200, in order, repeats included. */
  taken: string[];
  expected: string[];
}

const SOON = { retry: { delays: ['2s'], repeat_last: true } };
const IN_AN_HOUR = { retry: { delays: ['1h'] } };
/** Long enough that the release is stopped inside it. */
const HELD = {
  event_types: [{ name: 'thing.happened', description: 'It did.', collapse_window: '20s' }],
};
const PATIENCE = { timeout: 90_000 };

const distinct = (ids: string[]): string[] => [...new Set(ids)];

/**
 * Customers with work of every kind, left unfinished by one release for the next. It knows only the
 * API and the receivers, so it holds however the streams and tables change.
 */
export class UpgradeScenario {
  private customers: Record<string, Customer> = {};
  private mended = false;
  private logBefore: Json[] = [];
  private waitingBefore: Json[] = [];
  private memberToken = '';
  private publishing = true;
  private producers: Promise<void>[] = [];

  constructor(private readonly api: Api) {
    closeLater(() => (this.publishing = false));
  }

  /** Leaves a log, waiting retries and an ordered backlog, and sets producers going. */
  async begin(): Promise<void> {
    this.customers = {
      finished: await this.customer({ retry: { delays: [] } }, (text) => !text.includes('refuse')),
      retrying: await this.customer(SOON, () => this.mended),
      waiting: await this.customer(IN_AN_HOUR, () => this.mended),
      ordered: await this.customer(SOON, () => this.mended, { ordered: true }),
      held: await this.customer(HELD),
      live: await this.customer({}),
    };
    const { finished, retrying, waiting, ordered, live } = this.customers;
    this.memberToken = (await finished.workspace.createMember({ admin: true })).token;
    finished.expected = await finished.workspace.publishMany(10, (n) => ({
      id: `finished-${n}`,
      reference: `order-${n}`,
      recipients: [{ user_id: 'reader', data: { own: n } }],
      data: { n },
    }));
    await finished.workspace.publish({ id: 'dead', data: { please: 'refuse' } });
    retrying.expected = await retrying.workspace.publishMany(20);
    waiting.expected = await waiting.workspace.publishMany(3);
    ordered.expected = await ordered.workspace.publishMany(100);

    await this.logged(finished, 'succeeded', 10);
    await this.logged(finished, 'dead', 1);
    await this.logged(retrying, 'failed', 20);
    await this.logged(waiting, 'failed', 3);
    await this.logged(ordered, 'pending', 99);
    this.logBefore = await this.logOf(finished);
    this.waitingBefore = await this.logOf(waiting);

    const { token } = await this.api.createProducerKey();
    this.producers = [live, live, ordered].map((customer) => this.produce(customer, token));
    await live.receiver.waitFor(10);
  }

  /** The last thing that the old release does, since the window closes by the clock. */
  async holdEvents(): Promise<void> {
    const { held } = this.customers;
    const keys = ['a', 'a', 'b'];
    await held.workspace.publishMany(3, (n) => ({
      id: `held-${n}`,
      collapse_key: keys[n],
      recipients: n === 0 ? [{ user_id: 'reader', data: { own: 'held' } }] : undefined,
    }));
    held.expected = ['held-1', 'held-2'];
    await eventually(async () => expect(await this.outcomes(held)).toEqual(Array(3).fill('held')));
  }

  /** Call it while no app runs: whatever gets through from now on is the new release's doing. */
  mendReceivers(): void {
    const { retrying, waiting, ordered, held } = this.customers;
    expect([retrying, waiting, ordered, held].flatMap(({ taken }) => taken)).toEqual([]);
    this.mended = true;
  }

  async expectNothingLost(): Promise<void> {
    const { finished, retrying, waiting, ordered, held, live } = this.customers;
    const accepted = live.expected.length;
    await until(() => live.expected.length > accepted + 10, PATIENCE);
    this.publishing = false;
    await Promise.all(this.producers);

    expect(await this.logOf(finished)).toMatchObject(this.logBefore);
    expect(await this.logOf(waiting)).toMatchObject(this.waitingBefore);
    expect(waiting.taken).toEqual([]);
    for (const { id } of await waiting.workspace.deliveries()) {
      await succeeded(this.api.post(`${waiting.workspace.path}/deliveries/${id}/retry`));
    }
    for (const customer of [retrying, waiting, ordered, held, live]) {
      await this.expectDelivered(customer);
    }
    expect(ordered.taken).toEqual(ordered.expected);
    expect(await this.outcomes(held)).toEqual(['routed', 'routed', 'collapsed']);
    await this.expectAttemptsLogged(retrying);
    await this.expectOldRecordsUsable(finished);
    await this.expectOldEventsReplayable();
    expect(await this.api.list('/v1/set-aside')).toEqual([]);
  }

  /** All that the log says of the deliveries that were finished before the upgrade or across it. */
  async wholeLog(): Promise<Json[]> {
    const { finished, retrying, waiting, held } = this.customers;
    return Promise.all([finished, retrying, waiting, held].map((each) => this.logOf(each)));
  }

  private async customer(
    profile: object,
    takes: (text: string) => boolean = () => true,
    fields: object = {},
  ): Promise<Customer> {
    const taken: string[] = [];
    const receiver = await startReceiver({
      reply: (request) => {
        if (!takes(request.text)) return 500;
        taken.push(...eventIds([request]));
        return 200;
      },
    });
    const workspace = await this.api.createWorkspace({ profile });
    const endpoint = await workspace.createEndpoint({ url: receiver.url, ...fields });
    return { workspace, endpoint, receiver, taken, expected: [] };
  }

  /** One event after another, each tried again under its id until it is accepted. */
  private async produce({ workspace, expected }: Customer, key: string): Promise<void> {
    const client = new HookjetClient({ url: this.api.url, key, retryFor: 120_000 });
    while (this.publishing) {
      expected.push((await client.publish(workspace.event())).id);
      await sleep(100);
    }
  }

  /** A clean stop repeats nothing, so each event has arrived once, under the secret that it had. */
  private async expectDelivered(customer: Customer): Promise<void> {
    const { workspace, endpoint, receiver, taken } = customer;
    const expected = customer.expected.toSorted();
    await eventually(() => expect(distinct(taken).sort()).toEqual(expected), PATIENCE);
    await eventually(async () => {
      const logged = (await workspace.deliveries()).map((each) => [each.event_id, each.state]);
      expect(logged.sort()).toEqual(expected.map((id) => [id, 'succeeded']).sort());
    });
    expect(taken.toSorted()).toEqual(expected);
    const events = await this.api.list(`${workspace.path}/events`);
    const routed = events.filter(({ outcome }) => outcome === 'routed');
    expect(routed.map(({ id }) => id).sort()).toEqual(expected);
    const webhook = new Webhook(endpoint.secret);
    for (const { text, headers } of receiver.requests) webhook.verify(text, headers);
  }

  /** The attempts of both releases are one numbered run, with the same bytes each time. */
  private async expectAttemptsLogged({ workspace, receiver }: Customer): Promise<void> {
    for (const { id, event_id } of await workspace.deliveries()) {
      const { attempts, body } = await workspace.delivery(id);
      const requests = receiver.requests.filter((each) => each.json().id === event_id);
      expect(attempts.map(({ number }) => number).sort((a, b) => a - b)).toEqual(
        requests.map((_, at) => at + 1),
      );
      expect(distinct(requests.map(({ text }) => text))).toEqual([body]);
    }
  }

  /** An old key recovers an old delivery, and an old id is still known with its event. */
  private async expectOldRecordsUsable({ workspace, endpoint, receiver }: Customer): Promise<void> {
    const dead = { id: 'dead', data: { please: 'refuse' } };
    expect(await workspace.publish(dead)).toEqual({ id: 'dead', duplicate: true });
    const other = await this.api.post('/v1/events', workspace.event({ ...dead, data: {} }));
    expect(other.status).toBe(409);

    receiver.replyWith(200);
    const since = new Date(Date.now() - 3_600_000).toISOString();
    const recover = `${workspace.path}/endpoints/${endpoint.id}/recover`;
    const recovery = await succeeded(this.api.as(this.memberToken).post(recover, { since }));
    expect(recovery.total).toBe(1);
    await workspace.waitForDelivery({ event_id: 'dead', state: 'succeeded' });
    const requests = receiver.requests.filter((each) => each.json().id === 'dead');
    expect(requests.map(({ text }) => text)).toEqual([requests[0].text, requests[0].text]);
  }

  /** New endpoints get what only the event as published has: no body was ever made for this user. */
  private async expectOldEventsReplayable(): Promise<void> {
    const { finished, held } = this.customers;
    const replayedIn = async ({ workspace }: Customer) => {
      await workspace.createUser({ id: 'reader' });
      const target = await replayTarget(workspace, {
        scope: 'user',
        user_id: 'reader',
        ordered: true,
      });
      expect((await target.replay()).counts).toMatchObject({ unavailable: 0 });
      return target.receiver.requests.map((each) => [each.json().id, each.json().data]);
    };
    const [plain, collapsed] = await Promise.all([finished, held].map(replayedIn));
    expect(plain).toEqual(finished.expected.map((id, n) => [id, { n, own: n }]));
    expect(collapsed).toEqual([['held-1', { own: 'held' }]]);
    const shown = await succeeded(this.api.get(`${finished.workspace.path}/events/finished-3`));
    expect(shown.data).toEqual({ n: 3 });
  }

  private async logged({ workspace }: Customer, state: string, count: number): Promise<void> {
    await eventually(async () => expect(await workspace.deliveries({ state })).toHaveLength(count));
  }

  private async outcomes({ workspace }: Customer): Promise<string[]> {
    return (await this.api.list(`${workspace.path}/events`)).map(({ outcome }) => outcome);
  }

  private async logOf({ workspace }: Customer): Promise<Json[]> {
    const events = await this.api.list(`${workspace.path}/events`);
    return Promise.all([
      ...(await workspace.deliveries()).map(({ id }) => workspace.delivery(id)),
      ...events.map(({ id }) => succeeded(this.api.get(`${workspace.path}/events/${id}`))),
    ]);
  }
}
