import { SHARED, type WorkspaceUid } from '@hookjet/records';
import type { Broker } from './broker';
import { subjectOf } from './dispatch';
import { type QueueAddress, RETRIES } from './partition-streams';
import { readMessageInTurn } from './single-messages';

export interface WaitingMessage {
  readonly data: Buffer;
  /** As much as its subject says. */
  readonly owner: Partial<QueueAddress>;
}

type Subject = [subject: string, owner: Partial<QueueAddress>];

/**
 * Reads the work that waits in one partition, without taking it and without a consumer. Each call
 * reads its subjects to their present end, from where the last call left them.
 */
export class WorkScan {
  private readonly readThrough = new Map<string, number>();

  /** `afterRead` is awaited after each request, so that the caller sets the pace. */
  constructor(
    private readonly broker: Broker,
    private readonly partition: number,
    private readonly afterRead: (bytes: number) => Promise<void>,
  ) {}

  /**
   * Every message that could hold a delivery to these endpoints. Work moves from a pack to a
   * pack of retries, and from either to a queue, so reading in that order cannot miss it.
   */
  async *messagesFor(addresses: readonly QueueAddress[]): AsyncGenerator<WaitingMessage> {
    const packs = this.broker.namespace.dispatch(this.partition);
    const own = (workspace: WorkspaceUid): Subject => [
      subjectOf(packs, workspace).subject,
      { workspace },
    ];
    const shared: Subject = [packs.subject, {}];
    yield* this.read(
      packs.name,
      new Map([shared, ...addresses.map((each) => own(each.workspace))]),
    );
    yield* this.read(packs.name, new Map([[subjectOf(packs, RETRIES).subject, {}]]));

    const queues = this.broker.namespace.queue(this.partition);
    const queueOf = ({ workspace, endpoint }: QueueAddress): Subject => [
      `${queues.subject}.${workspace}.${endpoint}`,
      { workspace, endpoint },
    ];
    yield* this.read(queues.name, new Map(addresses.map(queueOf)));
  }

  private async *read(
    stream: string,
    wanted: ReadonlyMap<string, Partial<QueueAddress>>,
  ): AsyncGenerator<WaitingMessage> {
    const { last_seq: end, subjects = {} } = await this.broker.stateOf(stream, '>');
    for (const [subject, owner] of wanted) {
      if (!subjects[subject]) continue;
      for (let after = this.readThrough.get(subject) ?? 0; after < end;) {
        const query = { seq: after + 1, next_by_subj: subject };
        const found = await readMessageInTurn(this.broker, SHARED, stream, query);
        await this.afterRead(found?.data.length ?? 0);
        this.readThrough.set(subject, (after = found?.sequence ?? end));
        if (found) yield { data: found.data, owner };
      }
    }
  }
}
