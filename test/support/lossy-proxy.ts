import { type ReceivedRequest, type Reply, startReceiver } from './receiver';

const PASSED_ON = ['authorization', 'content-type', 'idempotency-key'];

/** Passes every change on to the API, but gives `inPlace` for its first answers. */
export async function startLossyProxy(
  apiUrl: string,
  inPlace: Reply[],
): Promise<{ url: string; requests: ReceivedRequest[] }> {
  const left = [...inPlace];
  const { url, requests } = await startReceiver({
    async reply({ method, target, body, headers: all }) {
      const headers = Object.entries(all).filter(([name]) => PASSED_ON.includes(name));
      const answer = await fetch(apiUrl + target, { method, body, headers });
      const passed = { status: answer.status, body: await answer.text() };
      return left.shift() ?? passed;
    },
  });
  return { url: new URL(url).origin, requests };
}
