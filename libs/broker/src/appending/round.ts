import type { Entry, Submission } from './entry';
import type { EventStreams } from './ports';

/** Their fingerprints fit in one claim. */
const MOST_EVENTS = 2000;

/** The events that share a message. */
export interface Group {
  entries: Entry[];
  bytes: number;
}

/** The messages that go to a partition together, without waiting for each other's answers. */
export class Round {
  readonly groups: Group[] = [];
  bytes = 0;
  private events = 0;
  /** One message can fail while the next is stored, so neither a key nor a run may be in two. */
  private readonly groupOf = new Map<string | Submission, Group>();

  constructor(private readonly mostBytes: EventStreams['mostBytes']) {}

  /** False if it must wait for the next round. */
  add(entry: Entry): boolean {
    const { bytes, search, submission } = entry;
    const last = this.groups.at(-1);
    if (last && (this.bytes + bytes > this.mostBytes.round || this.events >= MOST_EVENTS))
      return false;
    const group: Group =
      last && last.bytes + bytes <= this.mostBytes.message ? last : { entries: [], bytes: 0 };
    const run = submission.request.isRun ? submission : undefined;
    if (!this.mayJoin(search?.fingerprint, group) || !this.mayJoin(run, group)) return false;

    if (search) this.groupOf.set(search.fingerprint, group);
    if (run) this.groupOf.set(run, group);
    if (group !== last) this.groups.push(group);
    group.entries.push(entry);
    group.bytes += bytes;
    this.bytes += bytes;
    this.events++;
    return true;
  }

  private mayJoin(member: string | Submission | undefined, group: Group): boolean {
    return member === undefined || (this.groupOf.get(member) ?? group) === group;
  }
}
