import { once } from 'node:events';
import { sharedHookjet, until } from '../support';
import { connectProducers, eventAsMessage } from '../support/producers';

const hookjet = sharedHookjet();
let producers, workspace;
const message = (fields) => eventAsMessage(workspace.event(fields));

beforeAll(async () => {
  producers = await connectProducers(hookjet, hookjet.natsUrl);
  workspace = await hookjet.api.createWorkspace();
});
afterAll(() => producers.close());

it('a batch has a result for each event, and one too long is refused whole', async () => {
  const { results } = await producers.call('PublishBatch', {
    events: [message({ id: 'b1' }), message({ data: [] }), message({ id: 'b1' })],
  });
  expect(results).toMatchObject([
    { id: 'b1' },
    { error: { code: 'VALIDATION_ERROR' } },
    { id: 'b1', duplicate: true },
  ]);
  expect(
    await producers.call('PublishBatch', { events: Array(1001).fill(message()) }),
  ).toMatchObject({ status: 3 });
});

it('a stream answers each event in order, and goes on after a bad one', async () => {
  const ids = Array.from({ length: 1200 }, (_, n) => (n % 500 === 7 ? 'not valid' : `s${n}`));
  const stream = producers.stream();
  for (const id of ids) stream.write(message({ id }));
  const results = await stream.end().toArray();
  expect(results.map(({ id, error }) => (error ? 'not valid' : id))).toEqual(ids);
});

it('a stream whose results are not read holds its producer back, and loses nothing', async () => {
  // Refused events cost the broker nothing, and this many faults make a long result.
  const refused = message({ recipients: Array(20).fill({ user_id: 'x'.repeat(100) }) });
  const stream = producers.stream();
  // Until its first read, the Node client takes in results without limit.
  stream.read(0);
  let written = 0;
  const stalled = () =>
    once(stream, 'drain', { signal: AbortSignal.timeout(1000) }).then(
      () => false,
      () => true,
    );
  while (written < 20_000) {
    written++;
    if (!stream.write(refused) && (await stalled())) break;
  }
  expect(written).toBeLessThan(20_000);
  expect(await stream.end().toArray()).toHaveLength(written);
});

it('a stream ends when its key is wrong, or is deleted', async () => {
  await expect(producers.stream({ authorization: 'Bearer wrong' }).toArray()).rejects.toMatchObject(
    { code: 16 },
  );

  const { id, token } = await hookjet.api.createProducerKey();
  const stream = producers.stream({ authorization: `Bearer ${token}` });
  const results = stream[Symbol.asyncIterator]();
  stream.write(message({ id: 'before' }));
  expect((await results.next()).value).toMatchObject({ id: 'before' });
  await hookjet.api.delete(`/v1/producer-keys/${id}`);
  stream.write(message({ id: 'after' }));
  await expect(results.next()).rejects.toMatchObject({ code: 16 });
  expect(await workspace.publish({ id: 'after' })).toMatchObject({ duplicate: false });
});

it('the standard health service knows the server and the Events service', async () => {
  await until(() => producers.isServing());
  expect(await producers.isServing('hookjet.v1.Events')).toBe(true);
  await expect(producers.isServing('other')).rejects.toMatchObject({ code: 5 });
});
