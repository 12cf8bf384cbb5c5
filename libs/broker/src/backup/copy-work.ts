import { kindOf } from '@hookjet/errors';
import { BACK_OFF_TABLE } from '@hookjet/policy';
import { decodeFrame } from '@hookjet/records';
import type { JetStreamManager, StreamState } from 'nats';
import { type Bookmark, BOOKMARK_TABLE, earliestNeeded, readBookmark } from '../bookmarks';
import { findLayoutStream, layoutIn, type Link } from '../ensure-streams';
import { ignoring, JetStreamCode, ServerUnfit } from '../errors';
import { isCurrent, type Layout } from '../layout';
import type { Namespace, Stream } from '../namespace';
import { asBuffer } from '../requests';

// A backup copies messages, and only those that the log cannot stand in for. The server's own
// snapshots differ between its releases, and on 2.10 an ack removes nothing while one is taken.

export interface CopiedMessage {
  readonly subject: string;
  readonly sequence: number;
  readonly data: Buffer;
}

export interface CopiedPartition {
  readonly bookmark: Bookmark;
  /** EVENTS is copied from after this sequence, and through `lastEvent`. */
  readonly finished: number;
  readonly lastEvent: number;
  /** The copy is whole only together with a log that has read each stream up to here. */
  readonly leftToLog: { readonly events: number; readonly facts: number };
}

/** Those tables of STATE that do not refer to messages. */
const LASTING_TABLES = ['health', BACK_OFF_TABLE];

/** Reads a running installation's streams, and changes nothing. */
export class WorkCopy {
  /** Filled in once `messages` has ended. */
  readonly partitions: CopiedPartition[] = [];

  private constructor(
    private readonly manager: JetStreamManager,
    private readonly namespace: Namespace,
    readonly layout: Layout,
  ) {}

  static async of(link: Link): Promise<WorkCopy> {
    const { recorded } = await findLayoutStream(link);
    if (!recorded)
      throw new ServerUnfit(
        `it has none of Hookjet's streams under HOOKJET_NAMESPACE=${link.namespace.name}`,
      );
    const layout = layoutIn(recorded);
    if (!isCurrent(layout)) throw new ServerUnfit('its streams need `hookjet migrate` first');
    return new WorkCopy(link.manager, link.namespace, layout);
  }

  /**
   * Each stage is read before the one that work moves on to, so no event slips between two reads.
   * Most unread events come before the bookmarks do, since all that follows those is fanned out again.
   */
  async *messages(): AsyncGenerator<CopiedMessage> {
    const each = <Result>(read: (partition: number) => Promise<Result>): Promise<Result[]> =>
      Promise.all(Array.from({ length: this.layout.partitions }, (_, number) => read(number)));
    const copied = (await each((partition) => this.bookmarkOf(partition))).map(finishedIn);
    yield* this.eventsAfter(copied);

    const bookmarks = await each((partition) => this.bookmarkOf(partition));
    const { setAside, held, state } = this.namespace;
    yield* this.read(setAside);
    yield* this.read({ ...held, subject: `${held.subject}.>` });
    yield* this.eventsAfter(copied);
    for (const [partition, bookmark] of bookmarks.entries()) {
      const finished = finishedIn(bookmark);
      const leftToLog = {
        events: await this.lastToRead(this.namespace.events(partition), finished),
        facts: await this.lastToRead(this.namespace.facts(partition), Infinity),
      };
      this.partitions.push({ bookmark, finished, lastEvent: copied[partition] ?? 0, leftToLog });
    }
    for (const table of LASTING_TABLES) {
      yield* this.read({ ...state, subject: `${state.subject}.${table}.>` }, 0, Infinity);
    }
  }

  /** 0 if the stream begins after `through`, as after a restore: no reader would ever come to that. */
  private async lastToRead(stream: Stream, through: number): Promise<number> {
    const { first_seq, last_seq } = await this.stateOf(stream);
    const last = Math.min(through, last_seq);
    return last < first_seq ? 0 : last;
  }

  /** Moves each partition's place in `copied` to the end of its stream. */
  private async *eventsAfter(copied: number[]): AsyncGenerator<CopiedMessage> {
    for (const [partition, after] of copied.entries()) {
      const stream = this.namespace.events(partition);
      yield* this.read(stream, after, (copied[partition] = (await this.stateOf(stream)).last_seq));
    }
  }

  private async *read(stream: Stream, after = 0, through?: number): AsyncGenerator<CopiedMessage> {
    const last = through ?? (await this.stateOf(stream)).last_seq;
    for (let seq = after + 1; seq <= last; seq++) {
      const query = { seq, next_by_subj: stream.subject };
      const stored = await this.manager.streams
        .getMessage(stream.name, query)
        .catch(ignoring(JetStreamCode.noMessage));
      if (!stored || (seq = stored.seq) > last) return;
      yield { subject: stored.subject, sequence: seq, data: asBuffer(stored.data) };
    }
  }

  private async stateOf({ name }: Stream): Promise<StreamState> {
    const { state, cluster } = await this.manager.streams.info(name);
    if (cluster && !cluster.leader) throw new ServerUnfit(`the stream ${name} has no leader`);
    return state;
  }

  private bookmarkOf(partition: number): Promise<Bookmark> {
    const get = async (key: string): Promise<Bookmark | undefined> => {
      const stored = await this.manager.streams
        .getMessage(this.namespace.state.name, {
          last_by_subj: bookmarkSubject(this.namespace, partition, key),
        })
        .catch(ignoring(JetStreamCode.noMessage));
      return stored && decodeFrame<Bookmark>(asBuffer(stored.data)).head;
    };
    return readBookmark({ get }, { report: kindOf }, partition);
  }
}

export const bookmarkSubject = ({ state }: Namespace, partition: number, key: string): string =>
  `${state.subject}.${BOOKMARK_TABLE}.${partition}.${key}`;

const finishedIn = (bookmark: Bookmark): number => earliestNeeded(bookmark)?.sequence ?? 0;
