import { type Cursor, cursorAt } from '@hookjet/broker';
import { NatsLogReader } from '../../libs/broker/src/log-reader';
import { startNats, until } from '../support';
import { connectBroker } from '../support/broker';

// A leader whose disk is full can miss a message that its followers store. From then on it gives each
// message the number of the one before, and a reader that moves to a follower would skip the missed one.
it('a cursor whose number is that of its neighbour in the same millisecond is not trusted', async () => {
  const { broker } = await connectBroker(await startNats());
  await broker.manager.streams.add({ name: 'S', subjects: ['s'] });
  const readAll = async (after?: Cursor) => {
    const messages = [];
    const reader = new NatsLogReader(broker, 'S', after, () => messages.push(...reader.take()));
    await until(() => reader.caughtUp);
    await reader.close();
    return messages;
  };
  const [missed, read] = await until(async () => {
    await Promise.all(Array.from({ length: 50 }, () => broker.publish('s', Buffer.from('x'))));
    const all = await readAll();
    const at = all.findIndex(({ time }, index) => time === all[index + 1]?.time);
    return at >= 0 && all.slice(at, at + 2);
  });
  const sequencesAfter = async (cursor: Cursor) =>
    (await readAll(cursor)).map(({ sequence }) => sequence);

  expect(await sequencesAfter({ ...cursorAt(read), sequence: missed.sequence })).toContain(
    missed.sequence,
  );
  expect((await sequencesAfter(cursorAt(missed)))[0]).toBe(read.sequence);
  const ofFirstRelease = { sequence: missed.sequence, time: new Date(missed.time).toISOString() };
  expect((await sequencesAfter(ofFirstRelease))[0]).toBe(read.sequence);
});
