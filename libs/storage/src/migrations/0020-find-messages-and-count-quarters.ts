import { Migration } from '@mikro-orm/migrations';
import { countDeliveries, countEvents, isRecent } from './0012-count-the-log';
import { signed } from './0014-partition-the-log';

/** A minute that is too old for a rollup of its own is counted in its quarter of an hour. */
const WIDTHS = `3600000, case when ${isRecent()} then 60000 else 900000 end`;
const QUARTERS = `case when not ${isRecent()} then 900000 end`;

export const counter = (name: string, statement: string): string => `
  create or replace function ${name}() returns trigger language plpgsql as $$
    begin ${statement}; return null; end $$`;

const STATEMENTS = [
  // The id is a hash, so nothing else leads to its row. Only a profile with such ids pays for this.
  // The build keeps writers out, and so also holds the rows still while they are counted.
  `create index log_deliveries_by_message on log_deliveries (message_id) where message_id is not null`,

  counter('count_new_events', countEvents('added', WIDTHS)),
  counter('count_new_deliveries', countDeliveries(signed('added', 1), WIDTHS)),
  counter(
    'count_changed_deliveries',
    countDeliveries(`${signed('before', -1)} union all ${signed('after', 1)}`, WIDTHS),
  ),
  `delete from log_counts where width = 60000 and not ${isRecent('start')}`,
  countDeliveries(signed('log_deliveries', 1), QUARTERS),
  countEvents('log_events', QUARTERS),
];

export class FindMessagesAndCountQuarters extends Migration {
  override up(): void {
    for (const statement of STATEMENTS) this.addSql(statement);
  }
}
