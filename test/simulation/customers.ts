import type { EndpointSnapshot } from '@hookjet/directory';
import type { EndpointUid, EndpointUpdate, WorkspaceUid } from '@hookjet/records';
import type { Change, Endpoints } from './fakes/database';
import type { Reply } from './fakes/receivers';
import { PROFILES } from './profiles';
import type { World } from './world';

/** Each shares its partition with another. Its first endpoint is a witness: healthy, and never changed. */
export const WORKSPACES = [6, 12, 7, 13] as WorkspaceUid[];
/** They share a partition with the first two, have many healthy endpoints, and publish only in floods. */
export const IMPORTERS = [18, 24] as WorkspaceUid[];
/** On the same partition. It has only its witness, and publishes only just after a flood. */
export const BYSTANDER = 30 as WorkspaceUid;
export const witnessOf = (workspace: WorkspaceUid) => (workspace * 1e6) as EndpointUid;
export const workspaceOf = (endpoint: number) => Math.floor(endpoint / 1e6) as WorkspaceUid;

const SUBSCRIPTIONS = [[], [], ['order.*'], ['order.placed'], ['order.paid', 'note.edited']];

function secrets(version: number): EndpointSnapshot['secrets'] {
  const secret = `whsec_${Buffer.alloc(24, version).toString('base64')}`;
  const opened = { signing: { algorithm: 'hmac' as const, secret, previous: [] } };
  return () => opened;
}

/** The customers: their endpoints, how their servers behave, and the changes that they make. */
export class Customers {
  /** From then on every receiver is healthy, so that all work can end. */
  isMended = false;
  private made = 0;

  constructor(private readonly world: World) {}

  async signUp(): Promise<void> {
    const { database, random } = this.world;
    const signUps = WORKSPACES.map((workspace) =>
      database.change(workspace, (endpoints, change) => {
        this.add(endpoints, change, witnessOf(workspace), 'healthy', {});
        for (let left = random.between(0, 3); left > 0; left--)
          this.addAny(workspace, endpoints, change);
      }),
    );
    const importers = IMPORTERS.map((workspace) =>
      database.change(workspace, (endpoints, change) => {
        const workspaceRateLimit = random.chance(0.2) ? 150 : null;
        for (let number = 0; number < 20; number++) {
          const uid = (witnessOf(workspace) + ++this.made) as EndpointUid;
          this.add(endpoints, change, uid, 'healthy', {
            workspaceRateLimit,
            ordered: number === 0,
          });
        }
      }),
    );
    const bystander = database.change(BYSTANDER, (endpoints, change) =>
      this.add(endpoints, change, witnessOf(BYSTANDER), 'healthy', {}),
    );
    await Promise.all([...signUps, ...importers, bystander]);
  }

  async resumeAll(): Promise<void> {
    const { database, timeline } = this.world;
    const resume = (endpoints: Endpoints) => {
      for (const [uid, endpoint] of endpoints) {
        if (endpoint.suspended) endpoints.set(uid, { ...endpoint, ...this.resumed() });
      }
    };
    for (const workspace of WORKSPACES) {
      const all = () => [...database.latest(workspace).endpoints.values()];
      while (database.open.has(workspace) || all().some(({ suspended }) => suspended)) {
        await (database.change(workspace, resume) ?? timeline.sleep(100));
      }
    }
  }

  /** Most changes are open for a moment, and a few for seconds. */
  changeSomething(workspace = this.world.random.pick(WORKSPACES)): void {
    const { database, random } = this.world;
    const ms = random.chance(0.1) ? random.between(500, 6000) : random.between(2, 30);
    const options = { ms, rollsBack: random.chance(0.1) };
    const edit = (endpoints: Endpoints, change: Change) => this.edit(workspace, endpoints, change);
    if (database.change(workspace, edit, options) && ms > 100) {
      const from = this.world.timeline.now;
      this.world.outages.push({ from, until: from + ms, workspace });
      this.world.tell(`a change to workspace ${workspace} stays open for ${ms} ms`);
    }
  }

  /** What the worker does when delivery says that an endpoint is gone, or failing for good. */
  disable({ workspace, endpoint: uid, revision }: EndpointUpdate): void {
    const { database, timeline } = this.world;
    const disable = (endpoints: Endpoints) => {
      const endpoint = endpoints.get(uid);
      if (endpoint?.enabledRevision <= revision) endpoints.set(uid, { ...endpoint, active: false });
    };
    timeline.after(500, () => database.change(workspace, disable));
  }

  private edit(workspace: WorkspaceUid, endpoints: Endpoints, change: Change): void {
    const { random } = this.world;
    const others = [...endpoints.values()].slice(1);
    const grows = others.length === 0 || (others.length < 5 && random.chance(0.2));
    if (grows) return this.addAny(workspace, endpoints, change);
    const endpoint = random.pick(others);
    const { uid } = endpoint;
    const turnOn = { active: true, enabled: change.marker, enabledRevision: change.revision };
    const edits: Record<string, Partial<EndpointSnapshot>> = {
      'subscribes anew': { eventTypes: random.pick(SUBSCRIPTIONS) },
      'subscribes to one type': { eventTypes: ['order.paid'] },
      moves: { url: `https://receiver.test/${uid}/${change.revision}` },
      'gets a new secret': { secrets: secrets(change.revision) },
      'is turned off or on': endpoint.active ? { active: false } : turnOn,
      'is turned off and on at once': turnOn,
      'gets a shorter timeout': { profile: { ...endpoint.profile, timeout: 2600 } },
      'is suspended': { suspended: true },
      'is deleted': undefined,
    };
    let what = endpoint.active ? random.pick(Object.keys(edits)) : 'is turned off or on';
    if (endpoint.suspended && random.chance(0.6)) edits[(what = 'is resumed')] = this.resumed();
    if (edits[what]) endpoints.set(uid, { ...endpoint, ...edits[what] });
    else endpoints.delete(uid);
    this.world.tell(`endpoint ${uid} ${what}`);
  }

  private resumed(): Partial<EndpointSnapshot> {
    return { suspended: false, resumedAt: this.world.timeline.now };
  }

  private addAny(workspace: WorkspaceUid, endpoints: Endpoints, change: Change): void {
    const { random } = this.world;
    const uid = (witnessOf(workspace) + ++this.made) as EndpointUid;
    this.add(endpoints, change, uid, random.pick(Object.keys(this.behaviours())), {
      profile: random.pick(Object.values(PROFILES)),
      eventTypes: random.pick(SUBSCRIPTIONS),
      ordered: random.chance(0.3),
      rateLimit: random.chance(0.25) ? random.between(1, 5) : null,
    });
  }

  private add(
    endpoints: Endpoints,
    { marker, revision }: Change,
    uid: EndpointUid,
    kind: string,
    fields: Partial<EndpointSnapshot>,
  ): void {
    const endpoint: EndpointSnapshot = {
      ...{ uid, id: `endpoint-${uid}`, url: `https://receiver.test/${uid}/0` },
      ...{ scope: 'workspace', userId: null, keyId: null, filter: null, blockedBy: null },
      ...{ profile: PROFILES.quick, eventTypes: [], ordered: false, rateLimit: null },
      ...{ active: true, created: marker, enabled: marker, enabledRevision: revision },
      ...{ workspaceRateLimit: null, suspended: false, resumedAt: 0, hastenings: [] },
      workspaceProfile: PROFILES.quick,
      secrets: secrets(revision),
      ...fields,
    };
    endpoints.set(uid, endpoint);
    const { healthy, [kind]: behave } = this.behaviours();
    this.world.receivers.behaviours.set(uid, () => (this.isMended ? healthy() : behave()));
    const { profile, ordered, rateLimit } = endpoint;
    const traits = [kind, profile.name, ordered && 'ordered', rateLimit && `${rateLimit} a second`];
    this.world.tell(`endpoint ${uid} is made: ${traits.filter(Boolean).join(', ')}`);
  }

  private behaviours(): Record<string, () => Reply> {
    const { random, timeline } = this.world;
    const answer = (status: number, retryAfter?: number) => ({
      status,
      retryAfter,
      ms: random.between(2, 60),
    });
    return {
      healthy: () => answer(200),
      flaky: () => answer(random.chance(0.4) ? 500 : 200),
      'down at times': () => answer(timeline.now % 30_000 < 15_000 ? 503 : 200),
      down: () => ({ status: 500, ms: random.between(50, 400) }),
      slow: () => ({ status: 200, ms: random.between(200, 2500) }),
      hanging: () => (random.chance(0.6) ? { status: 200, ms: Infinity } : answer(200)),
      busy: () => (random.chance(0.15) ? answer(429, random.pick([1, 3, 3, 130])) : answer(200)),
      'soon gone': () => answer(random.chance(0.03) ? 410 : 200),
    };
  }
}
