import { OmitType } from '@nestjs/swagger';
import { Choice, Flag, Nested, Text, Time, Whole } from '../http';
import { DryRunView, SelectionInput } from '../jobs';

export class RecoveryRequest extends OmitType(SelectionInput, ['until']) {
  @Time({
    optional: true,
    nullable: true,
    description: 'Accepted before this time; by default, now',
  })
  until?: Date | null;
}

/** The deliveries that a recovery across workspaces has to leave. */
export class LeftCounts {
  @Whole({ description: 'Their endpoint is turned off' }) left_disabled!: number;
  @Whole({ description: 'Their endpoint is blocked' }) left_blocked!: number;
}

export class RecoveryDryRunView extends DryRunView {
  @Nested(LeftCounts) counts!: LeftCounts;
}

export class MissedQuery {
  @Time({ optional: true, description: 'Events accepted at or after this time' }) since?: Date;
}

export class MissedView {
  @Whole({ description: 'Events that a recovery would send' }) total!: number;
  @Flag({ description: 'There were too many failures to look at each, so `total` may be too low' })
  may_find_more!: boolean;
  @Time({ nullable: true, description: 'A recovery from this time takes them all' })
  since!: string | null;
}

export class RecoveryView {
  @Text() id!: string;
  @Choice(['recovery']) kind!: 'recovery';
  @Text({ description: "Its own id, unless it is this endpoint's part of the operator's job" })
  job_id!: string;
  @Text() endpoint_id!: string;
  @Choice(['running', 'completed', 'cancelled']) state!: 'running' | 'completed' | 'cancelled';
  @Time() since!: string;
  @Time() until!: string;
  @Whole({ description: 'Events to send again' }) total!: number;
  @Whole({ description: 'Of those, handed over for delivery' }) queued!: number;
  @Whole({ description: 'The same, by the name that every job has for it' }) done!: number;
  @Whole() succeeded!: number;
  @Whole({ description: 'Not through yet, and still being retried' }) retrying!: number;
  @Whole({ description: 'Given up or cancelled' }) failed!: number;
  @Time() created_at!: string;
  @Time({
    nullable: true,
    description: 'Set if `since` is before it: what had ended by then had left the log',
  })
  retention_cutoff!: string | null;
  @Text({ nullable: true, description: 'Says in words that it reaches back past retention' })
  warning!: string | null;
}
