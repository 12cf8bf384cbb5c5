const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:Z|([+-]\d\d)(?::?(\d\d))?)$/i;

const EARLIEST = Date.parse('0001-01-01T00:00:00Z');
const LATEST = Date.parse('9999-12-31T23:59:59.999Z');

/** Milliseconds since 1970. A time with no offset is refused, since its zone would be a guess. */
export function parseTime(text: string): number | undefined {
  const match = ISO_TIME.exec(text);
  if (!match) return undefined;
  const [, date = '', clock, seconds = '00', fraction = '0', hours = '+00', minutes = '00'] = match;
  // Date.parse would take 30 February for a day in March.
  if (new Date(date).getUTCDate() !== Number(date.slice(8))) return undefined;
  const milliseconds = fraction.padEnd(3, '0').slice(0, 3);
  const time = Date.parse(`${date}T${clock}:${seconds}.${milliseconds}${hours}:${minutes}`);
  return time >= EARLIEST && time <= LATEST ? time : undefined;
}
