import {
  type Job,
  JOB_KINDS,
  JOB_STATES,
  type JobCounts,
  jobId,
  type SelectedEvent,
} from '@hookjet/delivery-log';
import type { Selection } from '@hookjet/policy';
import { timeOf } from '@hookjet/records';
import { isoTime } from '@hookjet/text';
import { AnyObject, Choice, Flag, NestedList, Text, Time, Whole } from '../http';

export class JobView {
  @Text() id!: string;
  @Choice(JOB_KINDS) kind!: Job['kind'];
  @Choice(JOB_STATES) state!: Job['state'];
  @Whole({ description: 'It can change until the job is completed' }) total!: number;
  @Whole() done!: number;
  @AnyObject({ description: "Figures of the job's own kind, by name" }) counts!: JobCounts;
  @Text({ nullable: true, description: 'Why it failed' }) reason!: string | null;
  @Text({ nullable: true, description: 'If it is about one endpoint' }) endpoint_id!: string | null;
  @Text({ nullable: true, description: 'Null if it was started for the whole installation' })
  workspace!: string | null;
  @Time() created_at!: string;
  @Time({ nullable: true }) ended_at!: string | null;
}

export class SampledEvent {
  @Text() workspace!: string;
  @Text() id!: string;
  @Text() type!: string;
  @Time() accepted_at!: string;
}

export const COUNTED_UNTIL = {
  description: 'It counted events accepted before this. Give it as `until` to act on no later one',
};

export const untilOf = ({ before }: Selection): string => isoTime(timeOf(before));

export class DryRunView {
  @Whole({ description: 'Events in the log' }) total!: number;
  @Flag({
    description:
      'The job would also look for events that have yet to reach the log, or have left it',
  })
  may_find_more!: boolean;
  @Time(COUNTED_UNTIL) until!: string;
  @NestedList(SampledEvent, { description: 'The newest ten' }) sample!: SampledEvent[];
}

export function jobView(job: Job): JobView {
  return {
    id: jobId(job),
    kind: job.kind,
    state: job.state,
    total: Math.max(job.total, job.done),
    done: job.done,
    counts: job.counts,
    reason: job.reason,
    endpoint_id: job.endpointId,
    workspace: job.workspaceId,
    created_at: isoTime(timeOf(job.id)),
    ended_at: job.endedAt === null ? null : isoTime(job.endedAt),
  };
}

export function sampledEvent({ workspaceId, id, type, acceptance }: SelectedEvent): SampledEvent {
  return { workspace: workspaceId, id, type, accepted_at: isoTime(timeOf(acceptance)) };
}
