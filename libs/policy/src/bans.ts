import type { Stamp, WorkspaceUid } from '@hookjet/records';
import {
  type EventName,
  type EventTraits,
  type Selection,
  type Selector,
  selectorOf,
} from './selection';

/** The kinds of job whose events must not be sent. */
export type BanKind = 'erasure' | 'withdrawal';

/** What a running job selects. */
export interface Ban extends Selection {
  readonly kind: BanKind;
}

/** An event that a job has acted on. It stays banned when the job has ended. */
export type Listed = readonly [acceptance: Stamp, kind: BanKind];

/** What is known of an event besides its name. */
export interface Finding {
  /** Null if it is not listed. */
  readonly listedBy?: BanKind | null;
  /** Absent while the event is not in the log. */
  readonly traits?: EventTraits;
}

/** Asks Postgres about the events that `Bans` cannot judge alone. It rejects in an outage. */
export interface BanLookup {
  find(
    bans: Pick<Bans, 'workspace' | 'recipients'>,
    acceptances: readonly Stamp[],
  ): Promise<ReadonlyMap<Stamp, Finding>>;
}

/** A workspace's latest listed events are known by name, and Postgres is asked about earlier ones. */
export const LISTED_IN_MEMORY = 100;

type Compiled = readonly [Selector, BanKind];

/** The operator's selections are tested for many workspaces. */
const selectors = new WeakMap<Ban, Compiled>();

function compiled(ban: Ban): Compiled {
  let selector = selectors.get(ban);
  if (!selector) selectors.set(ban, (selector = [selectorOf(ban), ban.kind]));
  return selector;
}

/**
 * The events of one workspace that must not be sent: those that a running job selects, and those
 * that are erased or withdrawn. Its size does not depend on how many they are.
 */
export class Bans {
  /** The users that the selections name. Traits need list no others. */
  readonly recipients: readonly string[];
  private readonly selectors: readonly Compiled[];
  private readonly listed: ReadonlyMap<Stamp, BanKind>;
  /** An event before this may be listed, though it is not in `listed`. */
  private readonly unknownBefore: string;
  private readonly latest: string;

  private constructor(
    readonly workspace: WorkspaceUid,
    bans: readonly Ban[],
    listed: readonly Listed[],
  ) {
    this.recipients = bans.flatMap(({ recipient }) => recipient ?? []);
    this.selectors = bans.map(compiled);
    this.listed = new Map(listed);
    this.unknownBefore = listed[LISTED_IN_MEMORY - 1]?.[0] ?? '';
    this.latest = bans.reduce<string>(
      (latest, { before }) => (before > latest ? before : latest),
      listed[0]?.[0] ?? '',
    );
  }

  /** Null if nothing is banned. `listed` is the latest `LISTED_IN_MEMORY`, newest first. */
  static of(workspace: WorkspaceUid, bans: readonly Ban[], listed: readonly Listed[]): Bans | null {
    const own = bans.filter(({ workspaces }) => workspaces?.includes(workspace) ?? true);
    return own.length + listed.length > 0 ? new Bans(workspace, own, listed) : null;
  }

  /** False for every event that was accepted since the last job began. */
  mayCover(acceptance: Stamp): boolean {
    return acceptance <= this.latest;
  }

  /** Undefined if that cannot be told without more of a finding. */
  covers(event: EventName, finding?: Finding): boolean | undefined {
    const kind = this.kindOf(event, finding);
    return kind === undefined ? undefined : kind !== null;
  }

  /** Likewise. Null if it is not banned. */
  kindOf(event: EventName, finding?: Finding): BanKind | null | undefined {
    const { acceptance } = event;
    if (!this.mayCover(acceptance)) return null;
    const listedBy = finding?.listedBy ?? this.listed.get(acceptance);
    if (listedBy) return listedBy;
    let isSure = acceptance >= this.unknownBefore || finding?.listedBy === null;
    for (const [selects, kind] of this.selectors) {
      const isSelected = selects(event, finding?.traits);
      if (isSelected) return kind;
      if (isSelected === undefined) isSure = false;
    }
    return isSure ? null : undefined;
  }
}
