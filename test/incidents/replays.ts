import { completed } from '../erasure/jobs';
import { type Api, type Json, startReceiver, succeeded, type Workspace } from '../support';
import type { ReplyScript } from '../support/receiver';

export const EVERYTHING = { since: '2020-01-01T00:00:00Z' };

/** A new endpoint with a receiver of its own, and the ways to replay to it. */
export async function replayTarget(ws: Workspace, fields: object = {}, reply?: ReplyScript) {
  const receiver = await startReceiver({ reply });
  const endpoint = await ws.createEndpoint({ url: receiver.url, ...fields });
  const path = `${ws.path}/endpoints/${endpoint.id}`;
  const ask = (body: object = {}, api: Api = ws.api) =>
    api.post(`${path}/replays`, { ...EVERYTHING, ...body });
  const start = (body?: object, api?: Api): Promise<Json> => succeeded(ask(body, api));
  return {
    receiver,
    endpoint,
    path,
    ask,
    start,
    dryRun: (body?: object, api?: Api) => start({ ...body, dry_run: true }, api),
    replay: async (body?: object, api?: Api) => completed(ws.api, await start(body, api)),
    change: (changes: object) => succeeded(ws.api.patch(path, changes)),
  };
}
