import type { Job } from './delivery';
import { blobAt, decodeFrame, encodeFrame, type Frame, UnreadableRecord } from './frame';
import type { EndpointUid, Stamp, WorkspaceUid } from './ids';

export type EventOutcome = 'held' | 'collapsed' | 'retracted' | 'routed' | 'set_aside';

/** What fan-out decided about an event. Any other outcome replaces `held`, and is final. */
export interface Decision {
  readonly workspace: WorkspaceUid;
  readonly acceptance: Stamp;
  readonly id: string;
  readonly type: string;
  readonly occurredAt: number;
  readonly reference?: string;
  readonly recipients?: readonly string[];
  readonly outcome: EventOutcome;
  /** The id of the event that it went out as. */
  readonly collapsedInto?: string;
  /** Why it was set aside. */
  readonly reason?: string;
  /** Endpoints that would have got it, had their filter let it through. */
  readonly filtered?: readonly EndpointUid[];
}

/** The same bytes go to DISPATCH as work and to FACTS as history. QUEUE holds packs of one job. */
export interface Pack {
  readonly kind: 'pack';
  /** The revision of the profiles that it was made under. */
  readonly sharedRevision: number;
  readonly decisions: readonly Decision[];
  readonly jobs: readonly Job[];
}

export type StoredPack = Omit<Pack, 'jobs'> & { jobs: (Omit<Job, 'body'> & { body: number })[] };

/** Jobs that share a `body` buffer store it once. */
export function encodePack(pack: Pack): Buffer {
  const indexes = new Map<Buffer, number>();
  const jobs = pack.jobs.map((job) => {
    let body = indexes.get(job.body);
    if (body === undefined) indexes.set(job.body, (body = indexes.size));
    return { ...job, body };
  });
  return encodeFrame({ ...pack, jobs }, [...indexes.keys()]);
}

export function packOf({ head, blobs }: Frame<StoredPack>): Pack {
  if (head.kind !== 'pack') throw new UnreadableRecord('the record is not a pack');
  const jobs = head.jobs.map((job): Job => {
    if (!Number.isInteger(job.delivery.endpoint) || !Number.isInteger(job.progress.attempt)) {
      throw new UnreadableRecord('a job lacks its endpoint or attempt number');
    }
    return { ...job, body: blobAt(blobs, job.body) };
  });
  return { ...head, jobs };
}

/** Bodies are copied out, so that one slow attempt does not keep the whole frame in memory. */
export function decodePack(frame: Buffer): Pack {
  const { head, blobs } = decodeFrame<StoredPack>(frame);
  return packOf({ head, blobs: blobs.map((blob) => Buffer.from(blob)) });
}
