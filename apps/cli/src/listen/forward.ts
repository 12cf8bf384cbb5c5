import { request } from 'undici';
import type { Received, Reply } from './receiver';

/** These describe the connection to us, not the webhook. */
const HOP_HEADERS = ['host', 'connection', 'keep-alive', 'transfer-encoding', 'expect', 'upgrade'];
const RETURNED_HEADERS = ['content-type', 'content-encoding', 'retry-after'];

/** Passes on the same bytes and headers, so that the signature verifies there too. */
export async function forward({ method, headers, body }: Received, url: URL): Promise<Reply> {
  try {
    const answer = await request(url, {
      method,
      headers: Object.fromEntries(
        Object.entries(headers).filter(([name]) => !HOP_HEADERS.includes(name)),
      ),
      body,
    });
    const returned = RETURNED_HEADERS.filter((name) => name in answer.headers);
    return {
      status: answer.statusCode,
      headers: Object.fromEntries(returned.map((name) => [name, String(answer.headers[name])])),
      body: Buffer.from(await answer.body.arrayBuffer()),
    };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { status: 502, body: `${url.origin} cannot be reached: ${code ?? message}` };
  }
}
