const SOCKET_FAULT =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN)$/;

/** SQLSTATEs: connection faults, exhausted resources, shutdowns, and a primary turned standby. */
const SERVER_FAULT = /^(08...|53...|57P0.|25006|25P03)$/;

/** pg and knex give these no code. */
const DRIVER_FAULT =
  /^(Connection terminated|Client has encountered a connection error|timeout (expired|exceeded when trying to connect)|Query read timeout|Knex: Timeout acquiring|Transaction query already complete)| - (Connection terminated|Client has encountered a connection error)/;

/** An error that passes for an outage: its SQLSTATE is that of a rejected connection. */
export const outageError = (reason: string): Error =>
  Object.assign(new Error(`Postgres is not used: ${reason}`), { code: '08004' });

/** Whether a query failed because Postgres is away, so that trying again later may work. */
export function isDatabaseOutage(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const { code = '', message = '' } = error as { code?: string; message?: string };
  return (
    SOCKET_FAULT.test(code) || SERVER_FAULT.test(code) || (!code && DRIVER_FAULT.test(message))
  );
}
