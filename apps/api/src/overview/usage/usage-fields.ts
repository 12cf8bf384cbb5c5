import { TIME_ZONE } from '../../history';
import { PageQuery, Text, Time, Whole } from '../../http';

export class UsageQuery extends PageQuery {
  @Time({ optional: true, description: 'By default, the start of the month that `until` ends' })
  since?: Date;
  @Time({ optional: true, description: 'Not included. By default, now' }) until?: Date;
  @Text({
    optional: true,
    pattern: { test: /^[12]\d{3}-(0[1-9]|1[0-2])$/, message: 'must be a month, such as 2026-09' },
    description: 'A month of the calendar in `time_zone`, in place of `since` and `until`',
    example: '2026-09',
  })
  month?: string;
  @Text({
    optional: true,
    max: 20,
    description:
      '`hour`, `day`, `month`, or whole minutes such as `15m`. By default `day`, but with `month` that month',
  })
  bucket?: string;
  @Text(TIME_ZONE) time_zone?: string;
  @Text({ optional: true, min: 1, max: 128, description: 'By default, all' }) workspace?: string;
}

export class UsageView {
  @Text({ description: 'Its id' }) workspace!: string;
  @Time({ description: 'Of the bucket. The first can begin before `since`' }) start!: string;
  @Whole({ description: 'Accepted in the bucket' }) events!: number;
  @Whole({ description: 'Made in the bucket' }) deliveries!: number;
  @Whole({ description: 'Of those deliveries, so far' }) attempts!: number;
  @Whole({ description: 'Of those deliveries, so far' }) succeeded!: number;
  @Whole({ description: 'Of those deliveries, so far' }) dead!: number;
}
