import { Problem } from '../http';
import { type Offset, offsetIn, UTC } from './buckets';

export const TIME_ZONE = {
  optional: true,
  max: 100,
  description: 'The IANA name of the zone whose clock the buckets follow. By default, UTC',
  example: 'America/Los_Angeles',
} as const;

/** Of a query's `time_zone`. */
export function offsetOfZone(name: string | undefined): Offset {
  const offset = name === undefined ? UTC : offsetIn(name.trim());
  if (offset) return offset;
  throw Problem.field('time_zone', 'must be the IANA name of a time zone, such as Europe/Paris');
}
