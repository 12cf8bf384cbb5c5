import type { Ban, BanKind } from '@hookjet/policy';
import { firstStampAt, type WorkspaceUid } from '@hookjet/records';
import { IMPORTERS, WORKSPACES } from './customers';
import { PEOPLE } from './provider';
import type { World } from './world';

const KINDS: BanKind[] = ['erasure', 'withdrawal'];

/** Like the API and the worker: a ban, the listing of its events once all are in the log, and the ban's end. */
export async function banSomething(world: World): Promise<void> {
  const { database, random, timeline, published, log } = world;
  const workspace = random.pick([...WORKSPACES, ...IMPORTERS]);
  // Delivery can tell a type by itself, and must ask about a reference.
  const [type, reference] = random.chance(0.3)
    ? ['order.paid', undefined]
    : [undefined, `person-${random.between(0, PEOPLE - 1)}`];
  const before = firstStampAt(timeline.now);
  const kind = KINDS[timeline.now % KINDS.length];
  const selection: Ban = { kind, workspaces: [workspace], before, reference };
  if (type) Object.assign(selection, { eventTypes: [type] });
  const selected = [...published.values()]
    .map(({ event }) => event.head)
    .filter((head) => head.workspace === workspace && head.acceptance < before)
    .filter((head) => head.type === type || head.reference === reference);

  await commit(world, workspace, () => database.banned.add(selection));
  world.tell(`workspace ${workspace} has the ${kind} of ${type ?? reference}`);
  for (const { id } of selected) if (!world.bannedAt.has(id)) world.bannedAt.set(id, timeline.now);
  for (const { id } of selected)
    world.bannedAs[kind === 'erasure' ? 'erased' : 'withdrawn'].add(id);

  do await timeline.sleep(random.between(50, 4000));
  while (!database.isUp || selected.some(({ acceptance }) => !log.events.has(acceptance)));
  const listed = database.listed.get(workspace) ?? new Map();
  for (const { acceptance } of selected) listed.set(acceptance, kind);
  database.listed.set(workspace, listed);
  await commit(world, workspace, () => database.banned.delete(selection));
}

async function commit({ database, timeline }: World, uid: WorkspaceUid, edit: () => void) {
  let isDone = false;
  const change = () => {
    edit();
    isDone = true;
  };
  while (!isDone) await (database.change(uid, change) ?? timeline.sleep(100));
}

/** As scrubbing does, it asks for all that is in a partition's queues to be written again. */
export function renewQueues(world: World): void {
  world.tell('scrubbing asks for queues to be renewed');
  for (const { address, subject } of world.random.pick(world.broker.partitions).queues.values()) {
    const renewal = { ...address, before: subject.lastSequence + 1, isOverdue: true };
    for (const { clock, delivery } of world.replicas) clock.after(0, () => delivery.renew(renewal));
  }
}
