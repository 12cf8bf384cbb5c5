import { encodeEventsToSend, type FrameParts, type WorkspaceUid } from '@hookjet/records';
import type { Broker, Stored } from '../broker';
import { NatsLogReader } from '../log-reader';
import { promptly, promptlyInOrder, publishPromptly, withMessageId } from '../publish-promptly';
import { settleRepeat } from '../settle-repeat';
import { readMessage, readMessageInTurn } from '../single-messages';
import type { StorageGauge } from '../storage-gauge';
import type { StorageShares } from '../storage-shares';
import { firstWithId } from '../stored-messages';
import type { Append, ClaimStream, EventStreams } from './ports';

/** Large enough to spread the cost of a message, small enough for fan-out to pull many at once. */
const MESSAGE_BYTES = 256 * 1024;
/** So that large bodies do not wait for each other's answers. */
const ROUND_BYTES = 16 * MESSAGE_BYTES;

const NO_EVENTS = encodeEventsToSend([]);

export function claimStreamOf(broker: Broker): ClaimStream {
  const { name, subject } = broker.namespace.claims;
  return {
    append: async (frame) => (await publishPromptly(broker, subject, frame)).seq,
    readFrom: (seq, by) =>
      promptly(broker, () => readMessage(broker, by, name, { seq, next_by_subj: subject })),
    async range() {
      const { first_seq, last_seq } = await promptly(broker, () => broker.stateOf(name));
      return { first: first_seq, last: last_seq };
    },
    follow: (onNews) => new NatsLogReader(broker, name, undefined, onNews),
  };
}

export class NatsEventStreams implements EventStreams {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
    private readonly shares: StorageShares,
    readonly idempotencyWindow: number,
  ) {}

  get areReachable(): boolean {
    return this.broker.connected;
  }

  get mostBytes(): EventStreams['mostBytes'] {
    return {
      message: Math.min(MESSAGE_BYTES, this.broker.maxEventBytes),
      round: Math.min(ROUND_BYTES, this.storage.modestBytes),
    };
  }

  partitionOf(workspace: WorkspaceUid): number {
    return this.broker.partitionOf(workspace);
  }

  waitForShare(workspace: WorkspaceUid): Promise<void> | undefined {
    const { shares } = this;
    if (shares.hasRoom(workspace, 'events')) return undefined;
    return shares.ifRoom(workspace, () => Promise.resolve());
  }

  ifRoom(partition: number, bytes: number, write: () => Promise<void>): Promise<void> {
    return this.storage.ifRoom(
      { streams: [this.broker.namespace.events(partition)], bytes },
      write,
    );
  }

  startRound(partition: number): Append {
    const inOrder = promptlyInOrder(this.broker);
    return async (frame, messageId) =>
      !(await inOrder(() => this.publish(partition, frame, messageId))).duplicate;
  }

  /** Takes the id for an empty record. One that a cluster has spoilt is as good as taken. */
  async settle(partition: number, messageId: string): Promise<number | undefined> {
    const { broker } = this;
    const send = (): Promise<Stored> =>
      promptly(broker, () => this.publish(partition, NO_EVENTS, messageId));
    let answer = await send();
    if (answer.seq === 0)
      answer = await settleRepeat(broker, broker.namespace.events(partition).name, send);
    return answer.duplicate && answer.seq > 0 ? answer.seq : undefined;
  }

  async readSettled(partition: number, seq: number, by: WorkspaceUid): Promise<Buffer | undefined> {
    const { name } = this.broker.namespace.events(partition);
    return (await firstWithId(this.broker, by, name, seq))?.data;
  }

  async read(partition: number, seq: number, by: WorkspaceUid): Promise<Buffer | undefined> {
    const { name } = this.broker.namespace.events(partition);
    return (await readMessageInTurn(this.broker, by, name, { seq }))?.data;
  }

  private publish(partition: number, frame: FrameParts, messageId?: string): Promise<Stored> {
    const { broker } = this;
    const { subject } = broker.namespace.events(partition);
    const identity = messageId === undefined ? undefined : withMessageId(messageId);
    return broker.publish(subject, frame, identity);
  }
}
