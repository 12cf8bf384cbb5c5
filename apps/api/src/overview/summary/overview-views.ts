import { TROUBLES } from '@hookjet/delivery-log';
import { ApiProperty, IntersectionType } from '@nestjs/swagger';
import { StatsBucket } from '../../history';
import { Choice, Flag, Nested, NestedList, Text, Whole } from '../../http';
import { HealthView } from '../endpoints/health-view';
import { EndpointSummary } from '../endpoints/endpoint-summary';
import { OfWorkspace } from '../owners';

export const PERIODS = ['1h', '6h', '24h', '7d', '30d'] as const;
const REASONS = [...TROUBLES, 'suspended', 'refusals'] as const;

export type Reason = (typeof REASONS)[number];

export class OverviewQuery {
  @Choice(PERIODS, { optional: true }) period: (typeof PERIODS)[number] = '24h';
}

export class OverviewBucket extends StatsBucket {
  @Whole() events!: number;
  @Whole({ description: 'Of the deliveries that were made in it' }) attempts!: number;
  @Whole({ description: 'Those of `failed` that were given up' }) dead!: number;
}

export class BacklogView {
  @Whole({ description: 'Waiting for a first attempt, or in the middle of one' }) pending!: number;
  @Whole({ description: 'Waiting for a retry' }) retrying!: number;
}

export class TroubledEndpoint extends IntersectionType(EndpointSummary, HealthView) {}

export class TroubledWorkspace extends OfWorkspace {
  @ApiProperty({
    enum: REASONS,
    isArray: true,
    description: "Its endpoints' troubles, its own suspension, and events refused in the period",
  })
  reasons!: Reason[];
}

export class TroubleCounts {
  @Whole() failing!: number;
  @Whole() paused!: number;
  @Whole() backlogged!: number;
  @Whole({ description: 'By Hookjet, and last changed within a week' }) disabled!: number;
}

export class AttentionView {
  @Nested(TroubleCounts, { description: 'Of endpoints' }) counts!: TroubleCounts;
  @Whole({ description: 'A count that has reached this may be higher' }) counted_up_to!: number;
  @NestedList(TroubledEndpoint, { description: 'Up to ten, with the newest of each trouble' })
  endpoints!: TroubledEndpoint[];
  @NestedList(TroubledWorkspace, { description: 'Up to ten, those with most reasons first' })
  workspaces!: TroubledWorkspace[];
}

export class ExistenceView {
  @Flag() workspace!: boolean;
  @Flag() endpoint!: boolean;
  @Flag() event!: boolean;
}

export class OverviewView {
  @Text() period!: string;
  @Whole() bucket_ms!: number;
  @NestedList(OverviewBucket, { description: 'Oldest first. The last is still running' })
  data!: OverviewBucket[];
  @Nested(BacklogView, { description: 'The deliveries that are unfinished now' })
  backlog!: BacklogView;
  @Nested(AttentionView) attention!: AttentionView;
  @Nested(ExistenceView, { description: 'Whether there is any yet' }) has!: ExistenceView;
}
