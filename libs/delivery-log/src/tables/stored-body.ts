import { bodyFrom } from '@hookjet/payload';
import { decodeContent, type Wrapping } from '@hookjet/records';

/**
 * For a `from` clause, after a delivery `d`. It gives `stored`, which has the delivery's whole body or
 * else its event's content, and the `bytes` of either. A delivery that has neither is left out.
 */
export const STORED_BODY = `lateral (
  select *, octet_length(data) + coalesce(octet_length(additions), 0) as bytes from (
    select data, additions, d.wrapping as around from log_contents
    where d.wrapping is not null and (workspace_uid, acceptance) = (d.workspace_uid, d.stamp)
    union all
    select body, null, null from log_bodies
    where (workspace_uid, stamp, body_key) = (d.workspace_uid, d.stamp, d.body_key)) as either
  limit 1) as stored`;

export interface BodyColumns {
  data: Buffer;
  additions: Buffer | null;
  around: Wrapping | null;
}

export const bodyOf = ({ data, additions, around }: BodyColumns): Buffer =>
  around === null ? data : bodyFrom(around, decodeContent(data, additions ?? undefined));
