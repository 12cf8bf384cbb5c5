import { AckPolicy } from 'nats';
import { Consumer } from '../../libs/broker/src/consumer';
import { startNats } from '../support';
import { connectBroker } from '../support/broker';

// The broker says nothing then, so a reader that miscounted would idle until the pull expired.
it('a pull that messages with headers fill to the byte is known to be over', async () => {
  const { broker } = await connectBroker(await startNats());
  const { connection, manager } = broker;
  await manager.streams.add({ name: 'S', subjects: ['s'] });
  for (const n of [1, 2, 3])
    await connection.jetstream().publish('s', 'x', { msgID: `${n}`.repeat(200) });
  for (const name of ['a', 'b'])
    await manager.consumers.add('S', { durable_name: name, ack_policy: AckPolicy.Explicit });
  const sizer = await connection.jetstream().consumers.get('S', 'a');
  let bytes = 0;
  for await (const message of await sizer.fetch({ max_messages: 2 }))
    bytes += message['msg'].size();

  const sequences: number[] = [];
  const end = await new Promise((pullEnded) => {
    const message = ({ sequence }) => sequences.push(sequence);
    new Consumer(broker, { stream: 'S', name: 'b' }, { message, pullEnded }, false).wait(
      10,
      bytes,
      1000,
    );
  });
  expect([sequences, end]).toEqual([[1, 2], 'filled']);
});
