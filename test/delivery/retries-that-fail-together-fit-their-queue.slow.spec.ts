import { setMaxListeners } from 'node:events';
import { startNats, until } from '../support';
import { connectBroker } from '../support/broker';

const QUEUE = 'HOOKJET_QUEUE_0';
const ADDRESS = { workspace: 1, endpoint: 1 };
const LOGIN = { user: 'hookjet', password: 'secret' };
const FRAME = Buffer.alloc(50_000);

test('retries that are all written again at once never overfill a stream with a size', async () => {
  const jetstream = { max_bytes_required: true, max_file: 90 * 2 ** 20 };
  const config = { authorization: undefined, accounts: { HOOKS: { users: [LOGIN], jetstream } } };
  const { broker, storage, queues } = await connectBroker(
    await startNats({ credentials: LOGIN, config }),
  );
  await storage.refresh();
  const refused = jest.spyOn(broker.failingWrites, 'failed');
  setMaxListeners(0, broker.closed);
  const lease = { epoch: 1, valid: () => true, signal: broker.closed };
  const size = (await broker.manager.streams.info(QUEUE)).config.max_bytes;
  const waiting = await Promise.all(
    Array.from({ length: (0.7 * size) / FRAME.length }, () => queues.add(ADDRESS, [FRAME], lease)),
  );

  // A retry's old message goes only once its attempt is recorded, which may take a while.
  const recorded = until(async () => (await broker.stateOf(QUEUE)).bytes > size * 0.95);
  await Promise.all(
    waiting.map(async (sequence) => {
      await Promise.all([queues.replace(ADDRESS, [FRAME], lease), recorded]);
      await queues.remove(ADDRESS, sequence, lease);
    }),
  );

  expect(refused).not.toHaveBeenCalled();
  expect((await broker.stateOf(QUEUE)).messages).toBe(waiting.length);
});
