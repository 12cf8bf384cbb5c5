import { createHmac } from 'node:crypto';
import {
  type Api,
  type ReceivedRequest,
  type Receiver,
  type Reply,
  startReceiver,
  type Workspace,
} from '../support';
import { chance } from './chance';
import { type WayName, WAYS } from './scene';

export type Kind = 'healthy' | 'flaky' | 'slow' | 'limited' | 'ordered';

export interface Endpoint {
  readonly id: string;
  readonly kind: Kind;
  readonly key: Buffer;
  /** By the event's name, in the order of first arrival. */
  readonly arrivals: Map<string, { firstAt: number; requests: number }>;
}

export interface Customer {
  readonly workspace: Workspace;
  readonly endpoints: Endpoint[];
}

interface Target {
  readonly workspace: Workspace;
  readonly endpoint: Endpoint;
}

/** A request for an event that the endpoint had accepted already. */
export interface Duplicate {
  readonly event: string;
  readonly path: string;
  readonly first: string;
  readonly again: string;
}

const PROFILE = {
  retry: { delays: ['300ms', '1s'], repeat_last: true, give_up_after: '1h' },
};
/** Every workspace has a healthy endpoint, and some have a second one. */
const SECOND: (Kind | undefined)[] = ['flaky', 'slow', 'limited', undefined, undefined, undefined];
/** Long enough for the attempt to be open, and logged as such, when a fault comes. */
const SLOW_MS = 1500;

/**
 * The workspaces, and a server for each endpoint, which checks what it is sent. Node accepts one
 * connection a socket in each turn of its loop, so one server for all might never get through a burst.
 */
export class Customers {
  readonly all: Customer[] = [];
  /** One for each way in, since order is promised only within a way. */
  readonly ordered = {} as Record<WayName, Customer>;
  /** The ids under which each event has arrived, by its name. */
  readonly ids = new Map<string, Set<string>>();
  badSignatures = 0;
  wrongBodies = 0;
  readonly duplicates: Duplicate[] = [];
  private readonly byPath = new Map<string, Target>();
  private readonly receivers: Receiver[] = [];

  constructor(
    private readonly seed: number,
    /** Of the limited endpoints. */
    private readonly rateLimit: number,
  ) {}

  async create(api: Api, count: number, timeout?: string): Promise<void> {
    const profile = await api.createProfile({ ...PROFILE, timeout });
    const customer = async (kinds: (Kind | undefined)[]): Promise<Customer> => {
      const workspace = await api.createWorkspace({ profile });
      const endpoints: Endpoint[] = [];
      for (const kind of kinds)
        if (kind) endpoints.push(await this.createEndpoint(workspace, kind));
      return { workspace, endpoints };
    };
    while (this.all.length < count) {
      this.all.push(await customer(['healthy', SECOND[this.all.length % SECOND.length]]));
    }
    for (const way of WAYS) this.ordered[way] = await customer(['ordered']);
  }

  /** How many requests it takes, when nothing goes wrong, for this endpoint to accept this event. */
  requestsNeeded({ kind }: Endpoint, name: string): number {
    const luck = chance(this.seed, name);
    if (kind === 'flaky') return luck < 0.1 ? 3 : luck < 0.4 ? 2 : 1;
    return kind === 'ordered' && luck < 0.05 ? 2 : 1;
  }

  hasTaken(endpoint: Endpoint, name: string): boolean {
    return (endpoint.arrivals.get(name)?.requests ?? 0) >= this.requestsNeeded(endpoint, name);
  }

  /** The id that it first arrived under. One that never arrived can be known only by its own. */
  idOf(name: string): string {
    const [id = name] = this.ids.get(name) ?? [];
    return id;
  }

  at(path: string): Target {
    return this.byPath.get(path) as Target;
  }

  async close(): Promise<void> {
    await Promise.all(this.receivers.map((receiver) => receiver.close()));
  }

  private async createEndpoint(workspace: Workspace, kind: Kind): Promise<Endpoint> {
    const path = `/${workspace.id}/${kind}`;
    const receiver = await startReceiver({
      reply: (request) => {
        receiver.requests.length = 0;
        return this.answer(request);
      },
    });
    this.receivers.push(receiver);
    const { id, secret } = await workspace.createEndpoint({
      url: receiver.origin + path,
      ordered: kind === 'ordered',
      rate_limit: kind === 'limited' ? this.rateLimit : undefined,
    });
    const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
    const endpoint = { id, kind, key, arrivals: new Map() };
    this.byPath.set(path, { workspace, endpoint });
    return endpoint;
  }

  private answer({ target, headers, text, at }: ReceivedRequest): Reply {
    const { endpoint } = this.at(target);
    const eventId = headers['webhook-id'];
    const signed = `${eventId}.${headers['webhook-timestamp']}.${text}`;
    const signature = `v1,${createHmac('sha256', endpoint.key).update(signed).digest('base64')}`;
    if (headers['webhook-signature'] !== signature) this.badSignatures++;
    const { sent_as: name, has_id: hasId } = JSON.parse(text).data;
    if (hasId && name !== eventId) this.wrongBodies++;
    this.ids.set(name, (this.ids.get(name) ?? new Set<string>()).add(eventId));

    const arrival = endpoint.arrivals.get(name) ?? { firstAt: at, requests: 0 };
    endpoint.arrivals.set(name, arrival);
    if (this.hasTaken(endpoint, name)) {
      const [first, again] = [arrival.firstAt, at].map((time) => new Date(time).toISOString());
      this.duplicates.push({ event: eventId, path: target, first, again });
    }
    arrival.requests++;
    if (!this.hasTaken(endpoint, name)) return 500;
    return endpoint.kind === 'slow' ? { delay: SLOW_MS } : 200;
  }
}
