/**
 * What an error means for the work that met it.
 * - `outage`: wait, and repeat.
 * - `bad_data`: repeating cannot help, so set the data aside, whole.
 * - `newer_record`, `own_fault`: keep the work, hold up as little else as possible, and alert.
 */
export type ErrorKind = 'outage' | 'bad_data' | 'newer_record' | 'own_fault';

export class Outage extends Error {}
export class BadData extends Error {}
/** A later release wrote it, and can read it. */
export class NewerRecord extends Error {}

const SOCKET_FAULT =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN)$/;

/**
 * SQLSTATEs: a connection or login that fails, a lost race for locks, exhausted resources, a
 * cancelled query or a shutdown, and a primary turned standby.
 */
const POSTGRES_OUTAGE = /^(08...|28...|3D000|40001|40P01|55P03|53...|57...|25006|25P03)$/;

/** SQLSTATEs: a row hit twice, a bad value, a broken constraint, and a size limit. */
const POSTGRES_BAD_DATA = /^(21|22|23|54)...$/;

/** pg and knex give these no code. */
const DRIVER_OUTAGE =
  /^(Connection terminated|Client has encountered a connection error|timeout (expired|exceeded when trying to connect)|Query read timeout|Knex: Timeout acquiring|Transaction query already complete)| - (Connection terminated|Client has encountered a connection error)/;

/** The NATS client refuses these before anything is sent. */
const NATS_MISUSE = /^(BAD_(SUBJECT|PAYLOAD|HEADER)|MAX_PAYLOAD_EXCEEDED|INVALID_OPTION)$/;

/** Whatever is not known to be something else is a fault of ours, which loses nothing. */
export function kindOf(error: unknown): ErrorKind {
  if (error instanceof Outage) return 'outage';
  if (error instanceof BadData) return 'bad_data';
  if (error instanceof NewerRecord) return 'newer_record';

  const { name, code = '', message = '', cause } = Object(error) as Partial<NodeJS.ErrnoException>;
  if (cause instanceof Outage) return 'outage';
  if (name === 'NatsError') return NATS_MISUSE.test(code) ? 'own_fault' : 'outage';
  // A wait that a stop or a lost lease cut short. Whoever comes next repeats the work.
  if (name === 'AbortError') return 'outage';
  if (SOCKET_FAULT.test(code) || POSTGRES_OUTAGE.test(code)) return 'outage';
  if (POSTGRES_BAD_DATA.test(code)) return 'bad_data';
  return !code && DRIVER_OUTAGE.test(message) ? 'outage' : 'own_fault';
}
