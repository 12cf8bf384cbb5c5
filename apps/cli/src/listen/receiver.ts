import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Failure } from '../failure';

export interface Received {
  method: string;
  target: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Reply {
  status: number;
  body?: string | Buffer;
  headers?: Record<string, string>;
}

/** Serves on loopback until the process ends, and resolves to its origin. */
export async function startReceiver(
  port: number,
  answer: (request: Received) => Reply | Promise<Reply>,
): Promise<string> {
  const server = createServer((request, response) => {
    const { method = '', url: target = '', headers } = request;
    buffer(request)
      .then((body) => answer({ method, target, headers, body }))
      .then((reply) =>
        response
          .writeHead(reply.status, { 'content-type': 'text/plain', ...reply.headers })
          .end(reply.body),
      )
      // The sender went away before its request was whole.
      .catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new Failure(
      `Port ${port} cannot be used (${(error as NodeJS.ErrnoException).code}): choose another with --port`,
    );
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The text to send back, if this request asks who controls the URL. */
export function challengeOf({ body }: Received): string | undefined {
  try {
    const { type, challenge } = JSON.parse(body.toString()) as Record<string, unknown>;
    return type === 'url_verification' && typeof challenge === 'string' ? challenge : undefined;
  } catch {
    return undefined;
  }
}
