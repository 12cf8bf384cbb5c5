import { type MessageRef, refOf, type SourceFeed, type SourceMessage } from '@hookjet/broker';
import { Refusal } from '@hookjet/payload';
import { Turn } from '../http';
import { type Forwarded, type Refused, retryAfterOf } from '../ingest';
import type { MessageOfSource } from './source-events';
import { type Setback, UNKEPT, WaitingMessages } from './waiting-messages';

/** What a reading needs of its source. */
export interface Reader {
  /** Rejects if the source has changed, or if the feed has missed something while all was quiet. */
  verify(isQuiet: boolean): Promise<void>;
  forward(
    messages: readonly SourceMessage[],
    waitOf?: (workspace: string) => Refused | undefined,
  ): Promise<Forwarded<MessageOfSource>[]>;
  /** Undefined if it cannot be read as an event. */
  workspaceOf(message: SourceMessage): string | undefined;
  /** Its stream dropped it while it waited. */
  noteDropped(ref: MessageRef, workspace: string | undefined): void;
}

const QUIET_MS = 2000;
const UNKEPT_WAIT_MS = 2000;
/** Two lots are tried again for each new one, or a line that they keep joining would never get shorter. */
const RETRIED = { lots: 2, messages: 1000 };
const RECALLED = new Refusal('BROKER_UNAVAILABLE', 'The last reader left messages unacked');

const isRead = (message: SourceMessage | MessageRef): message is SourceMessage => 'body' in message;

/** Stores a feed's messages in order and acks them, until it is stopped or the feed fails. */
export class SourceReading {
  private readonly waiting = new WaitingMessages();
  private quietSince = Date.now();

  constructor(
    private readonly feed: SourceFeed,
    private readonly reader: Reader,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<void> {
    const { feed, signal } = this;
    await this.recall();
    while (!signal.aborted) {
      const waitMs = Math.min(QUIET_MS, this.waiting.dueAt - Date.now());
      const messages = await feed.next(waitMs, signal);
      if (signal.aborted) return;
      await this.takeNew(messages);
      for (let lot = 0; lot < RETRIED.lots; lot++) await this.retryWaiting();
      if (Date.now() - this.quietSince < QUIET_MS) continue;
      await this.reader.verify(true);
      this.quietSince = Date.now();
    }
  }

  /** What the last reader left goes into its lines untried, so that a long one holds up no other. */
  private async recall(): Promise<void> {
    const left: Setback[] = [];
    const turn = new Turn();
    for await (const lot of this.feed.recall(this.signal)) {
      for (const message of lot) {
        if (turn.isOver) await turn.next();
        const line = this.reader.workspaceOf(message) ?? UNKEPT;
        left.push({ ref: refOf(message), line, why: RECALLED, waitMs: 0 });
      }
    }
    left.sort((one, other) => one.ref.sequence - other.ref.sequence);
    for (const setback of left) this.waiting.add(setback, Date.now());
  }

  private async takeNew(messages: readonly SourceMessage[]): Promise<void> {
    if (messages.length === 0) return;
    const setbacks = await this.store(messages, (workspace) => this.waiting.whyWaiting(workspace));
    this.quietSince = Date.now();
    for (const setback of setbacks) this.waiting.add(setback, this.quietSince);
  }

  private async retryWaiting(): Promise<void> {
    const fronts = this.waiting.due(Date.now(), RETRIED.messages);
    if (fronts.size === 0) return;
    const found = await this.feed.reread([...fronts.values()].flat());
    const lines = [...fronts].map(([name, { length }]) => ({
      name,
      tried: found.splice(0, length),
    }));
    const messages = lines.flatMap(({ name, tried }) => this.withoutDropped(tried, name));
    const setbacks = new Map((await this.store(messages)).map((each) => [each.ref.sequence, each]));
    for (const { name, tried } of lines) {
      const own = tried.flatMap(({ sequence }) => setbacks.get(sequence) ?? []);
      if (tried.length > 0) this.waiting.settle(name, tried.length, own, Date.now());
    }
  }

  /** Acks each message that is stored, as an event or as a refusal, and gives the rest. */
  private async store(
    messages: readonly SourceMessage[],
    waitOf?: (workspace: string) => Refused | undefined,
  ): Promise<Setback[]> {
    await this.reader.verify(false);
    const setbacks: Setback[] = [];
    for (const { message, isSettled, result, holdsUp } of await this.reader.forward(
      messages,
      waitOf,
    )) {
      const [ref, why] = [refOf(message.ref), result as Refused];
      if (isSettled) this.feed.ack(ref);
      else {
        const waitMs = retryAfterOf(why) * 1000 || UNKEPT_WAIT_MS;
        setbacks.push({ ref, why, waitMs, line: holdsUp ?? UNKEPT });
      }
    }
    if (setbacks.length < messages.length) this.quietSince = Date.now();
    return setbacks;
  }

  private withoutDropped(
    found: readonly (SourceMessage | MessageRef)[],
    workspace?: string,
  ): SourceMessage[] {
    for (const ref of found.filter((each) => !isRead(each))) {
      this.reader.noteDropped(ref, workspace || undefined);
      this.feed.ack(ref);
    }
    return found.filter(isRead);
  }
}
