import { firstStampAt } from '@hookjet/records';
import { attemptStarts } from '../tables/attempt-lines';
import { FINISHED_STATES, sqlList } from '../tables/columns';

// When a row has expired. Deleting rows and rewriting a segment both go by this.

/** By the name of the profile. */
export type Retentions = ReadonlyMap<string, number>;

/** An event can be held for a day, and then for as long as fan-out is away. */
const HELD_FOR_MS = 30 * 86_400_000;

/** It takes the first four parameters, from `cutoffValues`. A profile that it lacks has no cutoff. */
export const CUTOFFS = `cutoffs as (
  select * from unnest($1::text[], $2::uuid[], $3::int8[], $4::uuid[])
    as c (profile, cutoff, ended_before, held_cutoff))`;

export function cutoffValues(retentions: Retentions, now: number): unknown[] {
  const times = [...retentions.values()].map((retention) => Math.max(0, now - retention));
  return [
    [...retentions.keys()],
    times.map(firstStampAt),
    times,
    times.map((time) => firstStampAt(time - HELD_FOR_MS)),
  ];
}

/** The first release recorded no end, and the upgrade left its successes without one. */
const ENDED_AT = `coalesce(d.ended_at, (select max(at) from unnest(${attemptStarts('d.attempts')}) at), 0)`;

/** Of a delivery `d`, under the cutoffs `c`. None ends before it is made, so its stamp narrows a search. */
export const DELIVERY_EXPIRED = `d.state in ${sqlList(FINISHED_STATES)} and d.stamp < c.cutoff
  and ${ENDED_AT} < c.ended_before`;

/** Likewise of an event `e` that has no first delivery left. An erasure finds redeliveries through it. */
export const EVENT_EXPIRED = `e.acceptance < c.cutoff
  and (e.outcome <> 'held' or e.acceptance < c.held_cutoff)`;

export const HAS_REDELIVERY = `exists (
  select from log_deliveries again
  where again.workspace_uid = e.workspace_uid and again.event_id = e.id
    and again.redelivery_of = e.acceptance offset 0)`;
