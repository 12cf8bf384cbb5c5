import { eventsStream } from '@hookjet/broker';
import {
  type Decision,
  encodeEventsRecord,
  encodePack,
  type Job,
  type Pack,
} from '@hookjet/records';
import type { Assignment } from './assignment';
import type { Unrouted } from './router';

/** Large enough to make the round trip cheap, small enough that a crash repeats little. */
const PACK_ITEMS = 500;
const PACK_BYTES = 512 * 1024;

/** Gathers jobs and decisions into packs, and sends them in order. */
export class PackWriter {
  private jobs: Job[] = [];
  private decisions: Decision[] = [];
  private unrouted: Unrouted[] = [];
  private bytes = 0;

  constructor(private readonly assignment: Assignment) {}

  get full(): boolean {
    const bytes = Math.min(PACK_BYTES, this.assignment.streams.dispatch.modestBytes);
    return this.jobs.length + this.decisions.length >= PACK_ITEMS || this.bytes >= bytes;
  }

  add(item: Job | Decision | Unrouted): void {
    if ('error' in item) {
      this.unrouted.push(item);
      this.bytes += item.event.data.length;
      return;
    }
    if ('outcome' in item) {
      this.decisions.push(item);
      return;
    }
    if (item.body !== this.jobs.at(-1)?.body) this.bytes += item.body.length;
    this.jobs.push(item);
  }

  async flush(): Promise<void> {
    const { jobs, decisions, unrouted } = this;
    this.discard();
    for (const each of unrouted) await this.setAside(each);
    if (jobs.length + decisions.length === 0) return;
    const { sharedRevision } = this.assignment.directory;
    await this.send({ kind: 'pack', sharedRevision, decisions, jobs });
  }

  discard(): void {
    this.jobs = [];
    this.decisions = [];
    this.unrouted = [];
    this.bytes = 0;
  }

  private setAside({ event, sequence, error }: Unrouted): Promise<void> {
    const { partition, lease, streams } = this.assignment;
    const data = encodeEventsRecord({ kind: 'events', events: [event] });
    const stream = eventsStream(partition).name;
    return streams.setAside.keep({ stream, sequence, data }, error, lease.signal);
  }

  private async send(pack: Pack): Promise<void> {
    const { partition, lease, streams, metrics } = this.assignment;
    const frame = encodePack(pack);
    if (frame.length > streams.broker.maxMessageBytes) {
      for (const part of smaller(pack)) await this.send(part);
      return;
    }
    await streams.dispatch.forward(partition, pack, frame, lease);
    metrics.count(pack);
  }
}

/** One job always fits. A lone decision that does not loses its lists, which only explain it. */
function smaller(pack: Pack): Pack[] {
  const { jobs, decisions } = pack;
  const [decision] = decisions;
  if (decision && jobs.length + decisions.length === 1) {
    return [{ ...pack, decisions: [{ ...decision, recipients: undefined, filtered: undefined }] }];
  }
  const half = (jobs.length + decisions.length) >> 1;
  const decisionsInFirst = Math.max(0, half - jobs.length);
  return [
    { ...pack, jobs: jobs.slice(0, half), decisions: decisions.slice(0, decisionsInFirst) },
    { ...pack, jobs: jobs.slice(half), decisions: decisions.slice(decisionsInFirst) },
  ];
}
