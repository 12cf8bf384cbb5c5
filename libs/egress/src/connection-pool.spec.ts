import { Socket } from 'node:net';
import { ConnectionPool } from './connection-pool';

test('idle connections take a fifth of the file limit, and the least recently used are closed', () => {
  const pool = new ConnectionPool(15, () => undefined);
  const open = (key) => pool.adopt(new Socket(), { key });
  const all = ['a', 'b', 'c', 'd', 'a', 'busy'].map(open);
  const stillOpen = () => all.filter(({ socket }) => !socket.destroyed).map(({ key }) => key);
  for (const connection of all.slice(0, 3)) pool.release(connection, undefined);
  pool.release(pool.take('a'), undefined);

  pool.release(all[3], undefined);
  expect(stillOpen()).toEqual(['a', 'c', 'd', 'a', 'busy']);
  pool.release(all[4], undefined);
  expect(stillOpen()).toEqual(['a', 'd', 'a', 'busy']);
  expect([pool.take('b'), pool.take('c')]).toEqual([undefined, undefined]);
  expect(pool.take('a')).toBe(all[4]);
  expect(pool.take('a')).toBe(all[0]);
  pool.close();
});
