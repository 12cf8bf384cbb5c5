import { Budgets } from '../budgets';
import { JetStreamCode } from '../errors';
import { Namespace } from '../namespace';
import { SourceFeed } from './source-feed';

const REF = { sequence: 7, ackSubject: '$JS.ACK.ORDERS.reader.1.7.7.1000000000.0', bytes: 2 };
const FOUND = {
  message: { subject: 'orders', seq: 7, time: '2030-01-01T00:00:00Z', data: 'e30=' },
};
const MISSING = { error: { err_code: JetStreamCode.noMessage } };

/** The stream's leader has come as far as `last_seq`, and gives these answers in turn. */
async function reread(last_seq: number, ...answers: object[]) {
  const broker = {
    namespace: new Namespace('hookjet'),
    budgets: new Budgets(),
    connection: { subscribe: () => undefined },
    onConnected: () => undefined,
    stateOf: async () => ({ last_seq }),
    request: async () => Buffer.from(JSON.stringify(answers.shift())),
  };
  const feed = new SourceFeed(broker, { stream_name: 'ORDERS', name: 'reader', delivered: {} });
  return (await feed.reread([REF]))[0];
}

describe('a waiting message that its stream does not give', () => {
  it('is not taken for dropped while a new leader has yet to reach it', async () => {
    await expect(reread(6, MISSING)).rejects.toMatchObject({ reason: 'away' });
    expect(await reread(7, MISSING, FOUND)).toMatchObject({ body: Buffer.from('{}') });
  });

  it('is dropped if the leader has passed it', async () => {
    expect(await reread(7, MISSING, MISSING)).toBe(REF);
  });
});
