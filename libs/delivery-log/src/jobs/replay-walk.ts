import type { Clock } from '@hookjet/clock';
import { collapse, memberNames } from '@hookjet/payload';
import type { Profile } from '@hookjet/profiles';
import type { AcceptedEvent, Content, Delivery, EventHead, Stamp } from '@hookjet/records';
import { fitsInPack, type Match, Subscriptions, Views } from '@hookjet/routing';
import type { Target } from '../resending/new-delivery';
import type { EventRange, LoggedEvent, PlannedReplay, ReplayLog } from './replay-log';

export const REPLAY_ONLY = ['missing', 'all'] as const;

/** What was asked of a replay, beside its selection. */
export interface ReplayTerms {
  readonly only: (typeof REPLAY_ONLY)[number];
  /** An admin asked for it, at a member's endpoint: what was for that member alone stays out. */
  readonly withholdsPersonal: boolean;
}

/** How far a count has come. */
export interface ReplayCount {
  readonly after?: Stamp;
  readonly total: number;
}

export interface ReplayCursor extends ReplayTerms {
  /** The endpoint's, when the job began. A later one means that it has been off since. */
  readonly enabledRevision: number;
  /** Present until the job's total is known. */
  readonly counting?: ReplayCount;
  /** The last event that has been looked at. */
  readonly after?: Stamp;
  /** Stored before they are sent, so that a crash repeats them only under the same ids. */
  readonly planned?: readonly PlannedReplay[];
  /** The stamp of the last delivery that was sent. */
  readonly lastSent?: Stamp;
  readonly isAtEnd?: boolean;
}

/**
 * Why an event is not sent. `unavailable`: the event as published is not known.
 * `unfit`: the endpoint's present profile can make no body of it.
 */
export type Omission = 'skipped' | 'unavailable' | 'withheld' | 'unfit';
export type Omissions = Partial<Record<Omission, number>>;

export interface Rerouted {
  readonly source: Omit<Delivery, 'stamp'>;
  readonly body: Buffer;
}

/** Some selected events in a row, and what is to become of them. */
export interface Stretch<Found> {
  readonly last: Stamp;
  readonly found: Found[];
  readonly omitted: Omissions;
}

export interface Walk extends EventRange, ReplayTerms {
  /** The events whose deliveries may be too new for the log. */
  readonly onItsWay?: ReadonlySet<Stamp>;
}

export interface Room {
  readonly events: number;
  /** The last body may overrun it. */
  readonly bytes: number;
}

interface Dependencies {
  readonly log: Pick<ReplayLog, 'events' | 'contents' | 'broughtAlong'>;
  readonly clock: Clock;
  readonly connection: { readonly maxMessageBytes: number };
}

const PAGE = { least: 200, counting: 2000 };
/** Of the events' content that is in memory at once, beside the bodies that have been made. */
const LOADED_BYTES = 4 * 1024 * 1024;
/** Other work gets the event loop this often, and another job its step after a stretch. */
const TURN_MS = 4;
const STRETCH_MS = 200;

/** Ingest checked its names only against the envelopes that were in use then. */
const clashes = ({ reservedNames }: Profile, ...objects: (Buffer | undefined)[]): boolean =>
  reservedNames.size > 0 &&
  objects.some((object) => object && memberNames(object).some((name) => reservedNames.has(name)));

/** One stretch of the walk. */
class Routing {
  private readonly subscriptions: Subscriptions;
  private contents = new Map<Stamp, Content | undefined>();
  private turnEndsAt = 0;
  endsAt = Infinity;

  constructor(
    private readonly target: Target,
    private readonly walk: Walk,
    private readonly page: readonly LoggedEvent[],
    /** How many contents the next read takes. It grows, since a filter may keep most events back. */
    private ahead: number,
    private readonly uses: Dependencies,
  ) {
    this.subscriptions = new Subscriptions([target.endpoint]);
  }

  /** Nothing if only its content can tell. */
  screen({ head, outcome, isSendable, isCovered, bytes }: LoggedEvent): Omission | undefined {
    const { only, withholdsPersonal } = this.walk;
    const { userId } = this.target.endpoint;
    if (outcome !== 'routed' || !isSendable) return 'skipped';
    // Where a running job's ban cannot tell by this much, delivery finds out and cancels.
    const name = { acceptance: head.acceptance, eventId: head.id, eventType: head.type };
    if (this.target.workspace.bans?.covers(name)) return 'skipped';
    if (only === 'missing' && (isCovered || this.walk.onItsWay?.has(head.acceptance)))
      return 'skipped';
    if (!this.match(head, userId === null ? [] : [{ userId }])) return 'skipped';
    if (withholdsPersonal && head.audience === 'recipients') return 'withheld';
    return bytes === null ? 'unavailable' : undefined;
  }

  /** As fan-out would, if the event were accepted now. */
  async route(at: number, head: EventHead): Promise<Rerouted | Omission> {
    const { workspace, endpoint } = this.target;
    if (!this.contents.has(head.acceptance)) await this.load(at);
    const event = await this.eventOf(head);
    if (typeof event === 'string') return event;
    const match = this.match(head, event.recipients);
    if (!match) return 'skipped';
    if (this.walk.withholdsPersonal && match.recipient?.data) return 'withheld';

    const view = new Views(event, workspace).for(match);
    if (endpoint.filter !== null && !(await this.inTurns(view.passes(endpoint, endpoint.filter))))
      return 'skipped';
    const addition = match.recipient ? match.recipient.data : event.workspaceData;
    if (clashes(endpoint.profile, event.data, addition)) return 'unfit';
    const { body } = view.render();
    if (!fitsInPack(body, this.uses.connection.maxMessageBytes)) return 'unfit';
    const { acceptance, id: eventId, type: eventType } = head;
    const { messageId, bodyKey } = view;
    const to = { workspace: workspace.uid, endpoint: endpoint.uid };
    return { source: { ...to, acceptance, eventId, eventType, messageId, bodyKey }, body };
  }

  get isTurnOver(): boolean {
    return this.uses.clock.monotonic() >= this.turnEndsAt;
  }

  async pause(): Promise<void> {
    const { clock } = this.uses;
    await new Promise<void>((resolve) => clock.soon(resolve));
    this.turnEndsAt = clock.monotonic() + TURN_MS;
  }

  private match(
    { type, audience }: EventHead,
    recipients: Content['recipients'],
  ): Match | undefined {
    return this.subscriptions.match(type, recipients, audience)[0];
  }

  /** The event as it went out: for one of a collapse window, that may be to more than it listed. */
  private async eventOf(head: EventHead): Promise<AcceptedEvent | Omission> {
    const { scope, userId } = this.target.endpoint;
    const content = this.contents.get(head.acceptance);
    if (!content) return 'skipped';
    const event = { head, ...content };
    if (scope !== 'user' || userId === null) return event;
    if (content.recipients.some((each) => each.userId === userId)) return event;
    const recipient = await this.uses.log.broughtAlong(head, userId);
    if (typeof recipient === 'string') return recipient;
    return collapse([{ ...event, recipients: [recipient] }, event]);
  }

  private async load(from: number): Promise<void> {
    const wanted: Stamp[] = [];
    let bytes = 0;
    for (const event of this.page.slice(from)) {
      if (this.screen(event)) continue;
      wanted.push(event.head.acceptance);
      if ((bytes += event.bytes ?? 0) >= LOADED_BYTES || wanted.length >= this.ahead) break;
    }
    const found = await this.uses.log.contents(this.target.workspace.uid, wanted);
    this.contents = new Map(wanted.map((acceptance) => [acceptance, found.get(acceptance)]));
    this.ahead *= 4;
    this.endsAt = Math.min(this.endsAt, this.uses.clock.monotonic() + STRETCH_MS);
  }

  private async inTurns(filter: Generator<void, boolean>): Promise<boolean> {
    for (;;) {
      const { done, value } = filter.next();
      if (done) return value;
      if (this.isTurnOver) await this.pause();
    }
  }
}

/** Routes the log's events afresh to one endpoint, oldest first, a short stretch at a time. */
export class ReplayWalk {
  constructor(private readonly uses: Dependencies) {}

  /** The next deliveries to send. Nothing at the end. */
  route(target: Target, walk: Walk, room: Room): Promise<Stretch<Rerouted> | undefined> {
    let bytes = 0;
    return this.stretch(target, walk, room.events, {
      find: (routing, at, head) => routing.route(at, head),
      isFull: ({ body }) => (bytes += body.length) >= room.bytes,
    });
  }

  /** The next events that would be sent. It reads no content that could not change the answer. */
  count(target: Target, walk: Walk): Promise<Stretch<EventHead> | undefined> {
    const { filter, scope, profile } = target.endpoint;
    const takesAny = filter === null && scope === 'workspace' && profile.reservedNames.size === 0;
    return this.stretch(target, walk, PAGE.counting, {
      async find(routing, at, head) {
        if (takesAny) return head;
        const routed = await routing.route(at, head);
        return typeof routed === 'string' ? routed : head;
      },
      isFull: () => false,
    });
  }

  private async stretch<Found extends object>(
    target: Target,
    walk: Walk,
    most: number,
    way: {
      find(routing: Routing, at: number, head: EventHead): Promise<Found | Omission>;
      isFull(latest: Found): boolean;
    },
  ): Promise<Stretch<Found> | undefined> {
    const { log, clock } = this.uses;
    const { events: page, through } = await log.events(target, walk, Math.max(PAGE.least, most));
    const routing = new Routing(target, walk, page, most, this.uses);
    const found: Found[] = [];
    const omitted: Omissions = {};
    let last: Stamp | undefined;
    for (const [at, event] of page.entries()) {
      if (routing.isTurnOver) await routing.pause();
      const verdict = routing.screen(event) ?? (await way.find(routing, at, event.head));
      last = event.head.acceptance;
      if (typeof verdict === 'string') omitted[verdict] = (omitted[verdict] ?? 0) + 1;
      else if (found.push(verdict) >= most || way.isFull(verdict)) break;
      if (clock.monotonic() > routing.endsAt) break;
    }
    if (last === page.at(-1)?.head.acceptance) last = through ?? last;
    return last && { last, found, omitted };
  }
}
