import { kindOf } from '@hookjet/errors';
import {
  decodeEventsRecord,
  encodeBlank,
  encodeStandIn,
  type Erased,
  fingerprintOf,
  FIRST_VERSION,
  isBlank,
  newStamp,
  type Position,
  type StandIn,
  standInOf,
  versionOf,
} from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Injectable } from '@nestjs/common';
import { encodeStoredClaim } from '../appending/claim-stored';
import { Broker } from '../broker';
import type { Message } from '../consumer';
import { followStream } from '../follow-stream';
import { type History, isWithin } from '../history';
import { HistoryReach } from '../history-reach';
import { partitionOfStream, type Stream } from '../namespace';
import { withMessageId } from '../publish-promptly';
import { overwriteMessage } from '../single-messages';
import { StandInRuns } from '../stand-in-runs';
import { cursorOf, lastMessageWhere } from '../stored-messages';
import { BLOCK_BYTES, Blocks } from './blocks';

/** Between the clocks that stamp an event and that store it. */
const CLOCK_SKEW_MS = 300_000;

/** Resolves to its sequence. One that `hasKeys` is kept for the idempotency window. */
type Append = (standIn: StandIn, hasKeys?: boolean) => Promise<number>;

/** Of the keys in a record of EVENTS. */
function fingerprintsIn(frame: Buffer): string {
  try {
    const record = decodeEventsRecord(frame);
    return (record.kind === 'events' ? record.events : [])
      .map(({ head, key }) => (key === undefined ? '' : fingerprintOf(head.workspace, key)))
      .join('');
  } catch (error) {
    if (kindOf(error) !== 'bad_data') throw error;
    return '';
  }
}

const contentOf = (history: History, message: Message): StandIn =>
  standInOf(message.data) ?? {
    origin: { sequence: message.sequence, time: history.timeOf(message) },
    record: message.data,
  };

/**
 * Takes erased content out of EVENTS and FACTS. A message cannot be changed, so what else it holds
 * goes to the end of the stream, as its stand-in.
 */
@Injectable()
export class HistoryScrubber {
  constructor(
    private readonly broker: Broker,
    private readonly blocks: Blocks,
    private readonly reach: HistoryReach,
    private readonly runs: StandInRuns,
    private readonly settings: Settings,
  ) {}

  /** A stream's last message is never spare, so this puts one behind it. Resolves to its sequence. */
  async addBlank({ subject }: Stream): Promise<number> {
    return (await this.broker.publish(subject, encodeBlank())).seq;
  }

  /** Looks at what was stored from `since` on. False if a message had to stay for its readers. */
  async scrub(
    history: History,
    erased: Erased,
    since: number,
    signal: AbortSignal,
  ): Promise<boolean> {
    const { kind, stream, state } = history;
    const before = await lastMessageWhere(
      this.broker.manager,
      stream.name,
      state,
      ({ time }) => time.getTime() < since - CLOCK_SKEW_MS,
    );
    return this.appending(stream, async (append) => {
      let isClean = true;
      for await (const slice of followStream(this.broker, stream.name, {
        after: before && cursorOf(before),
      })) {
        signal.throwIfAborted();
        for (const message of slice) {
          const { origin, record } = contentOf(history, message);
          const remains = kind === 'events' ? erased.inEvents(record) : erased.inFact(record);
          if (remains === 'all') continue;
          if (history.waitingFor(message).length > 0) {
            isClean = false;
            continue;
          }
          const isInWindow = origin.time > Date.now() - this.settings.idempotencyWindow;
          const fingerprints = kind === 'events' && isInWindow ? fingerprintsIn(record) : '';
          const sequence =
            remains === 'nothing' ? 0 : await append({ origin, record: remains }, !!fingerprints);
          if (fingerprints) await this.claim(stream, fingerprints, { sequence, time: origin.time });
          await overwriteMessage(this.broker, stream.name, message.sequence);
        }
      }
      return isClean;
    });
  }

  /**
   * The first block still has the messages that were trimmed from it. If any could be from `since` or
   * later, this is a sequence beyond that block.
   */
  async barrierFor(stream: Stream, since: number): Promise<number | undefined> {
    const { first_seq, first_ts } = await this.broker.stateOf(stream.name);
    if (first_seq <= 1 || Date.parse(first_ts) < since - CLOCK_SKEW_MS) return undefined;
    let bytes = 0;
    for await (const slice of followStream(this.broker, stream.name, {})) {
      for (const { sequence, data } of slice) {
        if (bytes > BLOCK_BYTES) return sequence;
        bytes += data.length;
      }
    }
    await this.blocks.close(stream);
    return this.addBlank(stream);
  }

  /** Replaces the messages before a barrier with stand-ins, as far as that can be done yet. */
  async moveUpTo(history: History, barrier: number, signal: AbortSignal): Promise<void> {
    const { kind, stream, spare } = history;
    const expiresBefore = await this.reach.expiresBefore();
    // A repeat of an id is compared with the message that had it.
    const movesBefore = kind === 'events' ? Date.now() - this.settings.idempotencyWindow : Infinity;
    const isEmpty = ({ data }: Message): boolean =>
      (isBlank(data) && !standInOf(data)) ||
      (kind === 'events' && versionOf(data) === FIRST_VERSION);
    const mustStay = (message: Message): boolean =>
      message.sequence >= barrier ||
      !isWithin(message, spare) ||
      (message.time > movesBefore && (!isBlank(message.data) || message.headers !== undefined));

    await this.appending(stream, async (append) => {
      for await (const slice of followStream(this.broker, stream.name, {})) {
        signal.throwIfAborted();
        const end = slice.findIndex(mustStay);
        const going = end < 0 ? slice : slice.slice(0, end);
        const contents = going
          .filter((each) => !isEmpty(each))
          .map((each) => contentOf(history, each));
        // Or history that is moved again and again would never grow old.
        const times = contents.map(({ origin }) => origin.time);
        const expired = Math.max(0, ...times.filter((time) => time < expiresBefore));
        await this.reach.noteRemoved('expired', expired);
        for (const each of contents) if (each.origin.time > expired) await append(each);
        const last = going.at(-1);
        if (last) await this.broker.manager.streams.purge(stream.name, { seq: last.sequence + 1 });
        if (end >= 0) return;
      }
    });
  }

  /** So that repeats find the stand-in, and an erased event's key stays in use. */
  private async claim({ name }: Stream, fingerprints: string, stored: Position): Promise<void> {
    const part = { partition: partitionOfStream(name) ?? 0, fingerprints, stored };
    await this.broker.publish(this.broker.namespace.claims.subject, encodeStoredClaim([part]));
  }

  private appending<Result>(
    { name, subject }: Stream,
    work: (append: Append) => Promise<Result>,
  ): Promise<Result> {
    return this.runs.during(name, (open) =>
      work(async (standIn, hasKeys) => {
        await open();
        const identity = hasKeys ? withMessageId(newStamp()) : undefined;
        return (await this.broker.publish(subject, encodeStandIn(standIn), identity)).seq;
      }),
    );
  }
}
