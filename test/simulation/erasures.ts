import type { Selection } from '@hookjet/policy';
import { firstStampAt, type WorkspaceUid } from '@hookjet/records';
import { IMPORTERS, WORKSPACES } from './customers';
import { PEOPLE } from './provider';
import type { World } from './world';

/** Like the API and the worker: a ban, the erasing once all its events are in the log, and the ban's end. */
export async function eraseSomething(world: World): Promise<void> {
  const { database, random, timeline, published, log } = world;
  const workspace = random.pick([...WORKSPACES, ...IMPORTERS]);
  // Delivery can tell a type by itself, and must ask about a reference.
  const [type, reference] = random.chance(0.3)
    ? ['order.paid', undefined]
    : [undefined, `person-${random.between(0, PEOPLE - 1)}`];
  const before = firstStampAt(timeline.now);
  const selection: Selection = { workspaces: [workspace], before, reference };
  if (type) Object.assign(selection, { eventTypes: [type] });
  const selected = [...published.values()]
    .map(({ event }) => event.head)
    .filter((head) => head.workspace === workspace && head.acceptance < before)
    .filter((head) => head.type === type || head.reference === reference);

  await commit(world, workspace, () => database.banned.add(selection));
  world.tell(`workspace ${workspace} has ${type ?? reference} erased`);
  for (const { id } of selected) if (!world.bannedAt.has(id)) world.bannedAt.set(id, timeline.now);

  do await timeline.sleep(random.between(50, 4000));
  while (!database.isUp || selected.some(({ acceptance }) => !log.events.has(acceptance)));
  const erased = [
    ...(database.erased.get(workspace) ?? []),
    ...selected.map((each) => each.acceptance),
  ];
  database.erased.set(workspace, new Set(erased));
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
