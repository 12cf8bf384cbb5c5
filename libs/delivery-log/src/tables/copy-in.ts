import type { ClientBase, Connection } from 'pg';

const COPY_DATA = 0x64;
const COPY_DONE = 0x63;

function messageHead(type: number, bytes: number): Buffer {
  const head = Buffer.allocUnsafe(5);
  head.writeUInt32BE(4 + bytes, head.writeUInt8(type));
  return head;
}

/**
 * Runs `copy … from stdin` on data that is at hand, in one write. pg-copy-streams will not do here:
 * if Postgres refuses a row while more wait to be written, it throws where nothing can catch.
 */
export function copyIn(client: ClientBase, sql: string, parts: readonly Buffer[]): Promise<void> {
  return new Promise((resolve, reject) => {
    client.query({
      // The data does not wait to be asked for: no timeout ends a `copy` whose client has frozen.
      submit(connection: Connection): void {
        const { stream } = connection;
        stream.cork();
        connection.query(sql);
        for (const part of parts) {
          stream.write(messageHead(COPY_DATA, part.length));
          stream.write(part);
        }
        stream.write(messageHead(COPY_DONE, 0));
        stream.uncork();
      },
      handleCopyInResponse: (): void => undefined,
      handleCommandComplete: (): void => undefined,
      handleReadyForQuery: (): void => resolve(),
      handleError: reject,
    });
  });
}
