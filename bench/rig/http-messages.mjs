import { once } from 'node:events';

export const OK = Buffer.from('HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n');
export const FAILED = Buffer.from(
  'HTTP/1.1 500 Internal Server Error\r\ncontent-length: 0\r\n\r\n',
);

const END_OF_HEAD = Buffer.from('\r\n\r\n');
const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;

export async function originOf(scheme, server) {
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

/**
 * Splits a socket's bytes into HTTP/1.1 messages that state their length. The rig shares its cores
 * with what it measures, and this costs a fraction of node:http.
 */
export function onMessages(socket, listener) {
  let chunks = [];
  let held = 0;
  let needed = 0;
  socket.on('data', (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    if (held < needed) return;
    let bytes = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    needed = 0;
    for (let headEnd; (headEnd = bytes.indexOf(END_OF_HEAD)) >= 0;) {
      const head = bytes.toString('latin1', 0, headEnd);
      const bodyStart = headEnd + END_OF_HEAD.length;
      const end = bodyStart + Number(CONTENT_LENGTH.exec(head)?.[1] ?? 0);
      if (end > bytes.length) {
        needed = end;
        break;
      }
      listener(head, bytes.subarray(bodyStart, end));
      bytes = bytes.subarray(end);
    }
    held = bytes.length;
    chunks = held > 0 ? [bytes] : [];
  });
}
