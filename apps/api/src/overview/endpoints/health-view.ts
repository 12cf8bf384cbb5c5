import { type Health, type Trouble, TROUBLES } from '@hookjet/delivery-log';
import { isoTime } from '@hookjet/text';
import { ApiProperty } from '@nestjs/swagger';
import { Nested, Text, Time, Whole } from '../../http';

class FailureView {
  @Time({ description: 'The first failure since its last success' }) since!: string;
  @Time() latest_at!: string;
  @Text({ description: 'Of the latest' }) error_code!: string;
}

export class HealthView {
  @ApiProperty({
    enum: TROUBLES,
    isArray: true,
    description: 'All that is wrong with it. Empty if it is healthy',
  })
  health!: Trouble[];
  @Nested(FailureView, { nullable: true, description: 'While it is failing' })
  failure!: FailureView | null;
  @Whole({ description: 'Its unfinished deliveries' }) waiting!: number;
}

export const healthView = ({ troubles, failure, waiting }: Health): HealthView => ({
  health: troubles,
  failure: failure && {
    since: isoTime(failure.since),
    latest_at: isoTime(failure.at),
    error_code: failure.errorCode,
  },
  waiting,
});
