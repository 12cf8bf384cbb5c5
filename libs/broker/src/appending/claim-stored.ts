import {
  type ClaimPart,
  encodeClaim,
  fingerprintOf,
  newStamp,
  type WorkspaceUid,
} from '@hookjet/records';
import { AckPolicy, DeliverPolicy, type JsMsg, nanos } from 'nats';
import { layoutIn, type Link } from '../ensure-streams';
import { BrokerUnavailable } from '../errors';
import { isCurrent } from '../layout';
import { MESSAGE_ID_HEADER } from '../publish-promptly';

/** A claim of this many fits in the smallest message that a broker may allow. */
const PARTS_A_CLAIM = 1000;
const PULL_MS = 2000;
/** Well inside the time for which a step of a migration is repeated after a failure. */
const SLICE_MS = 10_000;

/** A claim of keys whose events are stored already. Each part says where. */
export const encodeStoredClaim = (parts: readonly ClaimPart[]): Buffer =>
  encodeClaim({ name: newStamp(), parts, ends: [] });

/** In layout 1, an event with an id had a message of its own, whose id was `<workspace>.<id>`. */
function partsOf(partition: number, { headers, seq, info }: JsMsg): ClaimPart[] {
  const [workspace = '', id] = headers?.get(MESSAGE_ID_HEADER).split('.') ?? [];
  if (!id) return [];
  const fingerprints = fingerprintOf(parseInt(workspace, 36) as WorkspaceUid, id);
  const stored = { sequence: seq, time: Math.floor(info.timestampNanos / 1e6) };
  return [{ partition, fingerprints, stored }];
}

/** The migration from layout 1 claims the ids that are still in their window. Doing so twice is harmless. */
export class FirstReleaseIds {
  private partition = 0;
  private claimedThrough = 0;

  constructor(private readonly idempotencyWindow: number) {}

  async claimSome(link: Link): Promise<'more' | 'done'> {
    const layout = layoutIn((await link.manager.streams.info(link.namespace.layout.name)).config);
    if (isCurrent(layout)) return 'done';
    const deadline = Date.now() + SLICE_MS;
    while (this.partition < layout.partitions) {
      if (!(await this.claimInPartition(link, deadline))) return 'more';
      this.partition++;
      this.claimedThrough = 0;
    }
    return 'done';
  }

  /** Resolves to whether it came to the end. */
  private async claimInPartition(link: Link, deadline: number): Promise<boolean> {
    const { connection, manager, namespace } = link;
    const stream = namespace.events(this.partition).name;
    const since = new Date(Date.now() - this.idempotencyWindow).toISOString();
    const { name, config, num_pending } = await manager.consumers.add(stream, {
      ...(this.claimedThrough > 0
        ? { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: this.claimedThrough + 1 }
        : { deliver_policy: DeliverPolicy.StartTime, opt_start_time: since }),
      ack_policy: AckPolicy.None,
      headers_only: true,
      mem_storage: true,
      num_replicas: 1,
      inactive_threshold: nanos(SLICE_MS),
    });
    const jetStream = connection.jetstream();
    const consumer = await jetStream.consumers.get(stream, name);
    let read = 0;
    while (read < num_pending && Date.now() < deadline) {
      const max_messages = Math.min(
        num_pending - read,
        PARTS_A_CLAIM,
        config.max_batch || Infinity,
      );
      const messages: JsMsg[] = [];
      for await (const each of await consumer.fetch({ max_messages, expires: PULL_MS }))
        messages.push(each);
      const last = messages.at(-1);
      if (last?.info.deliverySequence !== (read += messages.length))
        throw new BrokerUnavailable('away', `NATS left out messages of ${stream}`);
      const parts = messages.flatMap((message) => partsOf(this.partition, message));
      if (parts.length > 0)
        await jetStream.publish(namespace.claims.subject, encodeStoredClaim(parts));
      this.claimedThrough = last.seq;
    }
    await manager.consumers.delete(stream, name);
    return read === num_pending;
  }
}
