import type { FieldFault } from '../http';

export const KEY_REUSED = 'This Idempotency-Key was used for another request; each needs its own';

export function faultOfKey(key: string): FieldFault | undefined {
  if (/^[ -~]{1,255}$/.test(key)) return undefined;
  return { location: 'Idempotency-Key', message: 'must be 1 to 255 characters of printable ASCII' };
}
