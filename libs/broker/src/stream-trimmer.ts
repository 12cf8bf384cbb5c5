import { SHARED } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import type { StoredMsg } from 'nats';
import { Broker } from './broker';
import { followStream } from './follow-stream';
import { type History, isWithin } from './history';
import { HistoryReach } from './history-reach';
import { asBuffer } from './requests';
import {
  type FoundMessage,
  messagesOn,
  overwriteMessage,
  readMessageInTurn,
} from './single-messages';
import { lastMessageWhere } from './stored-messages';

/** A purge stalls its stream while it runs, so a long one is done in steps. */
const PURGE_STEP = 20_000;
/** Messages that are read and deleted one by one before the other streams get a turn. */
const SWEEP_STEP = 256;
/** Under pressure a stream goes this part at a time, which is also how exact "oldest first" is. */
const SLICE = 1 / 8;

/** Of the storage, under pressure. Claims are so much smaller than their events that they go later. */
const CLAIMS_SHARE = 0.1;

/** What a message's age is told from. */
type Dated = Omit<FoundMessage, 'subject'>;

/** The oldest messages of a stream that may go. */
interface Slice {
  readonly history: History;
  readonly from: number;
  readonly through: number;
  /** Of the newest of them. */
  readonly time: number;
}

/** How far the finished messages behind a workspace's backlog have been picked out. */
interface Sweep {
  through: number;
  readonly keptFor: Set<number>;
}

const found = ({ seq, subject, time, data }: StoredMsg): FoundMessage => ({
  sequence: seq,
  subject,
  time: time.getTime(),
  data: asBuffer(data),
});

/** Trims the append-only streams from their oldest end, and never past their readers. */
@Injectable()
export class StreamTrimmer {
  private readonly sweeps = new Map<string, Sweep>();

  constructor(
    private readonly broker: Broker,
    private readonly reach: HistoryReach,
  ) {}

  /** An event that has a producer's id, and so all after it, must also be older than `idsOlderThan`. */
  async expire(history: History, olderThan: number, idsOlderThan: number): Promise<void> {
    const { kind, stream, state, spare } = history;
    const isBefore =
      (time: number) =>
      (message: Dated): boolean =>
        isWithin(message, spare) && history.timeOf(message) < time;
    const surely = kind === 'events' ? Math.min(olderThan, idsOlderThan) : olderThan;
    const old = await this.purgeWhile(
      stream.name,
      state.first_seq,
      spare.sequence,
      isBefore(surely),
    );
    const newer =
      surely < olderThan && (await this.purgeUpToAnId(stream.name, isBefore(olderThan)));
    const last = newer || old;
    if (last) await this.reach.noteRemoved('expired', history.timeOf(last));
  }

  async expireSetAside(olderThan: number): Promise<void> {
    for await (const { sequence, time } of messagesOn(
      this.broker,
      this.broker.namespace.setAside,
    )) {
      if (time >= olderThan) return;
      await overwriteMessage(this.broker, this.broker.namespace.setAside.name, sequence);
    }
  }

  /** Keeps CLAIMS to its share of `limitBytes`, which is for one copy. False if nothing had to go. */
  async freeClaims(limitBytes: number): Promise<boolean> {
    const { name } = this.broker.namespace.claims;
    const { bytes, messages, first_seq, last_seq } = await this.broker.stateOf(name);
    const count = Math.ceil(messages * (1 - (limitBytes * CLAIMS_SHARE) / Math.max(1, bytes)));
    const through = Math.min(first_seq + count, last_seq) - 1;
    if (messages === 0 || through < first_seq) return false;
    await this.purge(name, first_seq, through);
    return true;
  }

  /** About how much of it could go. */
  spareBytes(history: History): number {
    const { spare, read } = history;
    const unswept = Math.max(spare.sequence, this.sweepOf(history).through) + 1;
    return history.bytesOf(0, spare.sequence) + history.bytesOf(unswept, read.sequence - 1);
  }

  /** Frees about this much of one copy, oldest first whatever its age. False if nothing could go. */
  async free(histories: readonly History[], bytes: number): Promise<boolean> {
    const total = (): number => histories.reduce((sum, { state }) => sum + state.bytes, 0);
    const goal = total() - bytes;
    const next = async (of: readonly History[]): Promise<Slice[]> =>
      (await Promise.all(of.map((each) => this.nextSlice(each, total() - goal)))).flat();
    let slices = await next(histories);
    let newest = 0;
    while (slices.length > 0 && total() > goal) {
      const due = takeOldest(slices, total() - goal);
      const fruitful = await Promise.all(due.map((slice) => this.remove(slice)));
      newest = Math.max(newest, ...due.map(({ time }) => time));
      // A long run of messages that must stay is searched a step a call, so that it holds nothing up.
      const goOn = due.filter((_, at) => fruitful[at]).map(({ history }) => history);
      if (total() > goal) slices = [...slices, ...(await next(goOn))];
    }
    if (newest > 0) await this.reach.noteRemoved('given_up', newest);
    return newest > 0;
  }

  private async nextSlice(history: History, wanted: number): Promise<Slice[]> {
    const { stream, state, spare, read } = history;
    const isPinned = state.first_seq > spare.sequence;
    const mark = isPinned ? read : spare;
    const from = Math.max(state.first_seq, isPinned ? this.sweepOf(history).through + 1 : 0);
    const span = (state.last_seq - state.first_seq + 1) * Math.min(SLICE, wanted / state.bytes);
    const count = Math.min(Math.ceil(span), isPinned ? SWEEP_STEP : PURGE_STEP);
    // A reader that misses the stream's last message takes itself to be stuck.
    const through = Math.min(from + count - 1, isPinned ? read.sequence - 1 : spare.sequence);
    if (state.messages === 0 || through < from || mark.sequence > state.last_seq) return [];

    const last = await this.readFrom(stream.name, through);
    if (last && last.sequence <= mark.sequence && !isWithin(last, mark)) return [];
    const time = Math.min(mark.time, last ? history.timeOf(last) : Infinity);
    return [{ history, from, through, time }];
  }

  /** False if most of it had to stay. */
  private async remove({ history, from, through }: Slice): Promise<boolean> {
    const { name } = history.stream;
    let removed = Infinity;
    if (through <= history.spare.sequence) await this.purge(name, from, through);
    else removed = await this.sweep(history, from, through);
    history.state = await this.broker.stateOf(name);
    return 2 * removed > through - from;
  }

  /** Resolves to how many of these sequences hold nothing afterwards. */
  private async sweep(history: History, from: number, through: number): Promise<number> {
    const { name } = history.stream;
    const sweep = this.sweepOf(history);
    const removeIfSpare = async (_: unknown, offset: number): Promise<boolean> => {
      const message = await readMessageInTurn(this.broker, SHARED, name, { seq: from + offset });
      if (!message) return true;
      const waiting = history.waitingFor(message);
      for (const workspace of waiting) if (workspace !== SHARED) sweep.keptFor.add(workspace);
      if (waiting.length > 0) return false;
      // Its file stays, and scrubbing cannot reach a message that is gone.
      await overwriteMessage(this.broker, name, message.sequence);
      return true;
    };
    const removed = await Promise.all(Array.from({ length: through - from + 1 }, removeIfSpare));
    sweep.through = through;
    return removed.filter(Boolean).length;
  }

  /** It begins again once a workspace whose events it left has caught up. */
  private sweepOf({ stream, state, behind }: History): Sweep {
    let sweep = this.sweeps.get(stream.name);
    const isOver = ({ through, keptFor }: Sweep): boolean =>
      through > state.last_seq || [...keptFor].some((workspace) => !behind.has(workspace));
    if (!sweep || isOver(sweep)) {
      this.sweeps.set(stream.name, (sweep = { through: 0, keptFor: new Set() }));
    }
    return sweep;
  }

  /** Resolves to the last message that went. */
  private async purgeWhile(
    name: string,
    first_seq: number,
    last_seq: number,
    test: (message: FoundMessage) => boolean,
  ): Promise<FoundMessage | undefined> {
    const first = await this.readFrom(name, Math.max(1, first_seq));
    if (!first || !test(first)) return undefined;
    const range = { first_seq, last_seq };
    const last = await lastMessageWhere(this.broker.manager, name, range, (each) =>
      test(found(each)),
    );
    if (last) await this.purge(name, first_seq, last.seq);
    return last && found(last);
  }

  /** Likewise, but it stops at a producer's id too, and so has to read each message. */
  private async purgeUpToAnId(
    name: string,
    test: (message: Dated) => boolean,
  ): Promise<Dated | undefined> {
    const first = await this.readFrom(name, 1);
    if (!first || !test(first)) return undefined;
    let last: Dated | undefined;
    for await (const slice of followStream(this.broker, name, {})) {
      const end = slice.findIndex((message) => message.headers !== undefined || !test(message));
      last = (end < 0 ? slice.at(-1) : slice[end - 1]) ?? last;
      if (end >= 0) break;
    }
    if (last) await this.purge(name, first.sequence, last.sequence);
    return last;
  }

  private async purge(name: string, from: number, through: number): Promise<void> {
    for (let seq = from; seq <= through;) {
      seq = Math.min(seq + PURGE_STEP, through + 1);
      await this.broker.manager.streams.purge(name, { seq });
    }
  }

  private readFrom(name: string, seq: number): Promise<FoundMessage | undefined> {
    return readMessageInTurn(this.broker, SHARED, name, { seq, next_by_subj: '>' });
  }
}

/** Takes out the oldest slice, and as many of about its age as it takes to free that much. */
function takeOldest(slices: Slice[], bytes: number): Slice[] {
  slices.sort((a, b) => a.time - b.time);
  const oldest = slices[0]?.time ?? 0;
  const horizon = oldest + Math.max(0, Date.now() - oldest) * SLICE;
  let planned = 0;
  const end = slices.findIndex(({ history, from, through, time }) => {
    const isEnough = planned >= bytes;
    planned += history.bytesOf(from, through);
    return isEnough || time > horizon;
  });
  return slices.splice(0, end < 0 ? slices.length : end);
}
