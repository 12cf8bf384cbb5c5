import type { Work, WorkListener } from '@hookjet/broker';
import { decodePack, type Pack, SHARED } from '@hookjet/records';
import type { Assignment } from './assignment';
import { packSource, Task } from './task';
import { keepUnreadable } from './unreadable';

const PULLED_AT_ONCE = 64;
/** Enough to have the next pack at hand when there is room for it. */
const INBOX_BYTES = 256 * 1024;

/** Opens a partition's packs in order, as fast as the process has room for their jobs. */
export class PackIntake implements WorkListener {
  private inbox: { work: Work; data: Buffer }[] = [];
  private bytes = 0;
  private readonly openLater = (): void => this.open();

  constructor(
    private readonly assignment: Assignment,
    private readonly onTask: (task: Task) => void,
    private readonly onRoom: () => void,
  ) {}

  lagMs(now: number): number {
    return Math.max(0, now - (this.inbox[0]?.work.time ?? now));
  }

  room(): number {
    return this.bytes < INBOX_BYTES ? PULLED_AT_ONCE : 0;
  }

  receive(work: Work, data: Buffer): void {
    this.bytes += data.length;
    if (this.inbox.push({ work, data }) === 1) this.open();
  }

  /** Unopened packs stay unacked, for the next owner. */
  clear(): void {
    this.inbox = [];
  }

  private open(): void {
    const { capacity } = this.assignment.engine;
    for (let next = this.inbox[0]; next; next = this.inbox[0]) {
      if (!capacity.hasRoom) {
        capacity.whenRoom(this.openLater);
        break;
      }
      this.inbox.shift();
      this.bytes -= next.data.length;
      const pack = this.decode(next.work, next.data);
      if (pack) this.handOn(pack, next.work);
    }
    this.onRoom();
  }

  private decode(work: Work, data: Buffer): Pack | undefined {
    try {
      return decodePack(data);
    } catch (error) {
      keepUnreadable(this.assignment, { ...work, data }, error, () => work.ack());
      return undefined;
    }
  }

  private handOn(pack: Pack, work: Work): void {
    const { directory, capacity } = this.assignment.engine;
    if (pack.sharedRevision > directory.sharedRevision)
      directory.expect(SHARED, pack.sharedRevision);
    const jobs = pack.jobs.filter((job) => !job.cancelled);
    if (jobs.length === 0) return work.ack();
    const source = packSource(work, jobs.length);
    for (const job of jobs) this.onTask(new Task(job, source, capacity));
  }
}
