import type { Stamp, WorkspaceUid } from '@hookjet/records';
import {
  type EventName,
  type EventTraits,
  type Selection,
  type Selector,
  selectorOf,
} from './selection';

/** What is known of an event besides its name. */
export interface Finding {
  readonly isErased?: boolean;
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

/** A workspace's latest erased events are known by name, and Postgres is asked about earlier ones. */
export const ERASED_IN_MEMORY = 100;

/** The operator's selections are tested for many workspaces. */
const selectors = new WeakMap<Selection, Selector>();

function compiled(selection: Selection): Selector {
  let selector = selectors.get(selection);
  if (!selector) selectors.set(selection, (selector = selectorOf(selection)));
  return selector;
}

/**
 * The events of one workspace that must not be sent: those that a running job selects, and those
 * that are erased. Its size does not depend on how many they are.
 */
export class Bans {
  /** The users that the selections name. Traits need list no others. */
  readonly recipients: readonly string[];
  private readonly selectors: readonly Selector[];
  private readonly erased: ReadonlySet<Stamp>;
  /** An event before this may be erased, though it is not in `erased`. */
  private readonly unlistedBefore: string;
  private readonly latest: string;

  private constructor(
    readonly workspace: WorkspaceUid,
    selections: readonly Selection[],
    erased: readonly Stamp[],
  ) {
    this.recipients = selections.flatMap(({ recipient }) => recipient ?? []);
    this.selectors = selections.map(compiled);
    this.erased = new Set(erased);
    this.unlistedBefore = erased[ERASED_IN_MEMORY - 1] ?? '';
    this.latest = selections.reduce<string>(
      (latest, { before }) => (before > latest ? before : latest),
      erased[0] ?? '',
    );
  }

  /** Null if nothing is banned. `erased` is the latest `ERASED_IN_MEMORY`, newest first. */
  static of(
    workspace: WorkspaceUid,
    selections: readonly Selection[],
    erased: readonly Stamp[],
  ): Bans | null {
    const own = selections.filter(({ workspaces }) => workspaces?.includes(workspace) ?? true);
    return own.length + erased.length > 0 ? new Bans(workspace, own, erased) : null;
  }

  /** False for every event that was accepted since the last job began. */
  mayCover(acceptance: Stamp): boolean {
    return acceptance <= this.latest;
  }

  /** Undefined if that cannot be told without more of a finding. */
  covers(event: EventName, finding?: Finding): boolean | undefined {
    const { acceptance } = event;
    if (!this.mayCover(acceptance)) return false;
    if (finding?.isErased || this.erased.has(acceptance)) return true;
    let isSure = acceptance >= this.unlistedBefore || finding?.isErased === false;
    for (const selects of this.selectors) {
      const isSelected = selects(event, finding?.traits);
      if (isSelected) return true;
      if (isSelected === undefined) isSure = false;
    }
    return isSure ? false : undefined;
  }
}
