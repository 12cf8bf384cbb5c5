import { setTimeout as sleep } from 'node:timers/promises';
import {
  decodeFact,
  type DeliveryUpdate,
  encodeFact,
  encodeMovedFact,
  type EndpointUpdate,
  type Fact,
  type FactOrigin,
  originOfFact,
  type WorkspaceUid,
} from '@hookjet/records';
import type { StoredMsg, StreamState } from 'nats';
import { layoutIn, type Link } from './ensure-streams';
import { BrokerUnavailable, hasCode, JetStreamCode } from './errors';
import { partitionOfFact } from './fact-log';
import { isCurrent, type Layout, LAYOUT_VERSION } from './layout';
import type { Cursor } from './partition-streams';
import { asBuffer } from './requests';
import { cursorOf, lastMessageWhere, messageAt } from './stored-messages';

/** Even of the largest messages, this many stay under what NATS lets a connection have pending. */
const READ_AT_ONCE = 32;
/** What has been moved is purged after this much, so that the move needs next to no spare room. */
const PURGE_AFTER_BYTES = 8 * 1024 * 1024;
/** Well inside the time for which a step of a migration is repeated after a failure. */
const SLICE_MS = 10_000;
/** After meeting another run's writes. */
const GIVE_WAY_MS = 1000;

export interface MovedFact {
  readonly cursor: Cursor;
  readonly origin: FactOrigin;
}

/** The end of one partition's stream. */
interface Tail {
  sequence: number;
  /** Of the old stream: all up to here is in this one. */
  readonly movedThrough: number;
}

type Part = { kind: 'updates'; deliveries: DeliveryUpdate[]; endpoints: EndpointUpdate[] };

const originOf = ({ data }: StoredMsg): FactOrigin | undefined => originOfFact(asBuffer(data));

/** Each partition's part of a fact. One that cannot be read goes to partition 0, whole. */
function splitFact(frame: Buffer, partitions: number): Map<number, Buffer> {
  let fact: Fact;
  try {
    fact = decodeFact(frame);
  } catch {
    return new Map([[0, frame]]);
  }
  // A pack never had more than one partition's workspaces.
  if (fact.kind !== 'updates') return new Map([[partitionOfFact(fact, partitions), frame]]);
  const parts = new Map<number, Part>();
  const partFor = (workspace: WorkspaceUid): Part => {
    const partition = workspace % partitions || 0;
    const part = parts.get(partition) ?? { kind: 'updates', deliveries: [], endpoints: [] };
    parts.set(partition, part);
    return part;
  };
  for (const update of fact.deliveries) partFor(update.delivery.workspace).deliveries.push(update);
  for (const update of fact.endpoints) partFor(update.workspace).endpoints.push(update);
  return new Map([...parts].map(([partition, part]) => [partition, encodeFact(part)]));
}

async function stateOf({ connection, manager }: Link, stream: string): Promise<StreamState> {
  const { state, cluster } = await manager.streams.info(stream);
  if (connection.info?.cluster && !cluster?.leader) {
    throw new BrokerUnavailable('away', `${stream} has no leader`);
  }
  return state;
}

async function readLayout({ manager, namespace }: Link): Promise<Layout> {
  return layoutIn((await manager.streams.info(namespace.layout.name)).config);
}

async function tailOf(link: Link, partition: number): Promise<Tail> {
  const { name } = link.namespace.facts(partition);
  const { last_seq: sequence } = await stateOf(link, name);
  const last = sequence > 0 ? await messageAt(link.manager, name, sequence) : undefined;
  return { sequence, movedThrough: (last && originOf(last)?.sequence) ?? 0 };
}

/**
 * Each write names the sequence that it must follow. So a run that was cut short, or another that
 * runs at the same time, can neither repeat a fact nor put one out of order.
 */
async function copy(
  { connection, namespace }: Link,
  messages: StoredMsg[],
  tails: Tail[],
): Promise<void> {
  const jetStream = connection.jetstream();
  const writes = messages.flatMap(({ seq, time, data }) =>
    [...splitFact(asBuffer(data), tails.length)].flatMap(([partition, part]) => {
      const tail = tails[partition];
      if (!tail) throw new Error(`fact ${seq} belongs to no partition`);
      if (seq <= tail.movedThrough) return [];
      const frame = encodeMovedFact({ sequence: seq, time: time.getTime() }, part);
      return { subject: namespace.facts(partition).subject, frame, lastSequence: tail.sequence++ };
    }),
  );
  await Promise.all(
    writes.map(({ subject, frame, lastSequence }) =>
      jetStream.publish(subject, frame, { expect: { lastSequence } }),
    ),
  );
}

/** Resolves to whether the old stream is now empty. */
async function moveSome(link: Link, partitions: number): Promise<boolean> {
  const { manager } = link;
  const deadline = Date.now() + SLICE_MS;
  const {
    messages: count,
    first_seq: first,
    last_seq: last,
  } = await stateOf(link, link.namespace.layout.name);
  if (count === 0) return true;
  // Read second, so that the tails include all that has been purged.
  const tails = await Promise.all(
    Array.from({ length: partitions }, (_, each) => tailOf(link, each)),
  );
  let unpurged = 0;
  for (let next = first; ;) {
    const sequences = Array.from({ length: Math.min(READ_AT_ONCE, last + 1 - next) }, () => next++);
    const found = await Promise.all(
      sequences.map((seq) => messageAt(manager, link.namespace.layout.name, seq)),
    );
    const messages = found.filter((message) => message !== undefined);
    const gap = sequences[found.indexOf(undefined)];
    // Another run has purged these, so the tails are out of date.
    if (gap !== undefined && (await stateOf(link, link.namespace.layout.name)).first_seq > gap)
      return false;
    await copy(link, messages, tails);
    for (const { data } of messages) unpurged += data.length;
    const ends = next > last || Date.now() > deadline;
    if (!ends && unpurged < PURGE_AFTER_BYTES) continue;
    await manager.streams.purge(link.namespace.layout.name, { seq: next });
    if (ends) return false;
    unpurged = 0;
  }
}

/** The migration from layout 1, a slice at a time: it moves each fact to its partition's stream. */
export async function splitFacts(link: Link): Promise<'more' | 'done'> {
  const found = await readLayout(link);
  if (isCurrent(found)) return 'done';
  const record = (migrating?: true): Promise<unknown> => {
    const description = JSON.stringify({ ...found, version: LAYOUT_VERSION, migrating });
    return link.manager.streams.update(link.namespace.layout.name, { description });
  };
  // From here on the earlier release refuses to start, as it must once a fact has left it.
  if (!found.migrating) await record(true);
  const isEmpty = await moveSome(link, found.partitions).catch(async (error: unknown) => {
    if (!hasCode(error, JetStreamCode.wrongLastSequence)) throw error;
    await sleep(GIVE_WAY_MS);
    return false;
  });
  if (!isEmpty) return 'more';
  await record();
  return 'done';
}

/** The time tells the old stream from one that had been replaced, whose sequences mean nothing. */
export async function lastMovedFacts(
  link: Link,
  through: FactOrigin,
): Promise<(MovedFact | undefined)[]> {
  const isWithin = (message: StoredMsg): boolean => {
    const origin = originOf(message);
    return !!origin && origin.sequence <= through.sequence && origin.time <= through.time;
  };
  const { partitions } = await readLayout(link);
  const found: (MovedFact | undefined)[] = [];
  for (let partition = 0; partition < partitions; partition++) {
    const { name } = link.namespace.facts(partition);
    const last = await lastMessageWhere(link.manager, name, await stateOf(link, name), isWithin);
    const origin = last && originOf(last);
    found.push(origin && { cursor: cursorOf(last), origin });
  }
  return found;
}
