import { succeeded, uniqueName, type Api, type Json } from './api';
import { until } from './until';

export interface Member {
  /** The user's id. */
  id: string;
  keyId: string;
  token: string;
  /** The API, with this user's key. */
  api: Api;
}

/** Makes and reads things in one workspace, as the operator. Anything but success throws. */
export class Workspace {
  /** `/v1/workspaces/{id}`. */
  readonly path: string;

  constructor(
    readonly api: Api,
    readonly id: string,
  ) {
    this.path = `/v1/workspaces/${id}`;
  }

  async createUser({ id = uniqueName('user'), ...fields }: Json = {}): Promise<string> {
    const user = { name: id, email: `${id}@example.test`, ...fields };
    await succeeded(this.api.put(`${this.path}/users/${id}`, user));
    return id;
  }

  createKey(fields: object): Promise<{ id: string; token: string }> {
    return succeeded(this.api.post(`${this.path}/keys`, fields));
  }

  /** A user and their key; `admin: true` goes to both. */
  async createMember({ scopes, ...user }: Json = {}): Promise<Member> {
    const id = await this.createUser(user);
    const key = await this.createKey({ user_id: id, admin: user.admin, scopes });
    return { id, keyId: key.id, token: key.token, api: this.api.as(key.token) };
  }

  /** The endpoint, with its `secret`. */
  createEndpoint(fields: { url: string; [name: string]: unknown }): Promise<Json> {
    return succeeded(this.api.post(`${this.path}/endpoints`, fields));
  }

  endpoint(id: string): Promise<Json> {
    return succeeded(this.api.get(`${this.path}/endpoints/${id}`));
  }

  /** An event of this workspace, `thing.happened` with empty data unless it says otherwise. */
  event(fields: object = {}): Json {
    return { workspace: this.id, type: 'thing.happened', data: {}, ...fields };
  }

  publish(fields: object = {}): Promise<{ id: string; duplicate: boolean }> {
    return succeeded(this.api.post('/v1/events', this.event(fields)));
  }

  /** Publishes in batches, in order, and returns the events' ids. */
  async publishMany(
    count: number,
    fields = (n: number): object => ({ data: { n } }),
  ): Promise<string[]> {
    const ids: string[] = [];
    while (ids.length < count) {
      const length = Math.min(1000, count - ids.length);
      const events = Array.from({ length }, (_, index) => this.event(fields(ids.length + index)));
      for (const result of (await succeeded(this.api.post('/v1/events/batch', { events })))
        .results) {
        if (result.error) throw new Error(`An event was refused: ${JSON.stringify(result.error)}`);
        ids.push(result.id);
      }
    }
    return ids;
  }

  /** What the chart of the last day adds up to. */
  async counts(query = '') {
    const { data } = await succeeded(this.api.get(`${this.path}/deliveries/stats?${query}`));
    const sum = (state: string): number => data.reduce((total, each) => total + each[state], 0);
    const states = ['succeeded', 'failed', 'pending', 'cancelled'];
    return Object.fromEntries(states.map((state) => [state, sum(state)]));
  }

  /** All the deliveries that match, newest first. */
  deliveries(filters: Record<string, string> = {}): Promise<Json[]> {
    return this.api.list(`${this.path}/deliveries`, filters);
  }

  /** With its body and attempts. */
  delivery(id: string): Promise<Json> {
    return succeeded(this.api.get(`${this.path}/deliveries/${id}`));
  }

  /** Waits for a delivery that matches the filters and the test, and returns it in full. */
  async waitForDelivery(
    filters: Record<string, string> = {},
    test: (delivery: Json) => boolean = () => true,
  ): Promise<Json> {
    const found = await until(async () => (await this.deliveries(filters)).find(test), {
      what: `a delivery in ${this.id} with ${JSON.stringify(filters)}`,
    });
    return this.delivery(found.id);
  }
}
