import { setImmediate as nextTurn } from 'node:timers/promises';
import { HandshakeLines } from './handshake-lines';

function setUp() {
  const idle = [];
  const went = [];
  const lines = new HandshakeLines({ take: () => idle.pop() });
  const join = (name, asker = 1, key = 'origin') => {
    const waiter = { proceed: (connection) => went.push(`${name} ${connection ?? 'dials'}`) };
    lines.join({ key, asker }, waiter);
    return () => lines.leave({ key, asker }, waiter);
  };
  return { idle, join, news: () => went.splice(0) };
}

test('two handshakes begin in each turn, and another origin does not wait for them', async () => {
  const { join, news } = setUp();
  for (const name of 'abcde') join(name);
  join('other', 1, 'elsewhere');
  expect(news()).toEqual(['a dials', 'b dials', 'other dials']);
  await nextTurn();
  expect(news()).toEqual(['c dials', 'd dials']);
  await nextTurn();
  expect(news()).toEqual(['e dials']);
});

test('connections that become idle go to those that wait, before any newcomer', async () => {
  const { idle, join, news } = setUp();
  for (const name of 'abcd') join(name);
  idle.push('second', 'first');
  join('late');
  await nextTurn();
  expect(news().slice(2)).toEqual(['c first', 'd second', 'late dials']);
});

test("a workspace does not wait behind another's burst, and one that leaves is forgotten", async () => {
  const { join, news } = setUp();
  for (let n = 0; n < 10; n++) join('loud');
  join('gone', 2)();
  join('quiet', 3);
  await nextTurn();
  expect(news().slice(2)).toEqual(['loud dials', 'quiet dials']);
});
