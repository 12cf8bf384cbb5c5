import { EventEmitter } from 'node:events';
import { Uploads } from './uploads';

const MB = 1024 * 1024;
let uploads: Uploads;

beforeEach(() => {
  jest.useFakeTimers();
  uploads = new Uploads({ maxBatchBytes: 16 * MB, maxEventBytes: MB });
});
afterEach(() => jest.useRealTimers());

function begin(size = 16 * MB) {
  const sender = Object.assign(new EventEmitter(), {
    state: 'read',
    pause: () => (sender.state = 'waiting'),
    resume: () => (sender.state = 'read'),
    send: (length) => sender.emit('data', { length }),
  });
  const upload = uploads.watch(
    sender,
    () => size,
    () => (sender.state = 'refused'),
  );
  sender.send(Math.min(size, 100_000));
  return Object.assign(sender, upload);
}

const fill = () => Array.from({ length: 4 }, () => begin());
const statesOf = (senders) => senders.map(({ state }) => state);

function pass(milliseconds, senders = [], bytesEach100ms = 0) {
  for (let passed = 0; passed < milliseconds; passed += 100) {
    for (const sender of senders) sender.send(bytesEach100ms);
    jest.advanceTimersByTime(100);
  }
}

test('past the cap a large body waits, and a small one does not', () => {
  const holders = fill();
  const [large, small] = [begin(), begin(1000)];
  expect(statesOf([...holders, large, small]).join()).toBe('read,read,read,read,waiting,read');
  holders[0].release();
  expect(large.state).toBe('read');
});

test('a stalled sender keeps its room until another needs it', () => {
  const holders = fill();
  pass(5000);
  expect(statesOf(holders)).toEqual(['read', 'read', 'read', 'read']);
  const late = begin();
  pass(200);
  expect(statesOf([...holders, late])).toEqual(['refused', 'read', 'read', 'read', 'read']);
});

test('a trickle counts as a stall', () => {
  const holders = fill();
  const late = begin();
  pass(600, holders, 100);
  expect([holders[0].state, late.state]).toEqual(['refused', 'read']);
});

test('senders that move keep their room, and the wait ends within a second', () => {
  const holders = fill();
  const late = begin();
  pass(1000, holders, 100_000);
  expect(statesOf([...holders, late])).toEqual(['read', 'read', 'read', 'read', 'refused']);
});

test('a body that is being worked on is waited for', () => {
  const holders = fill();
  for (const holder of holders) {
    holder.send(16 * MB - 100_000);
    holder.complete();
  }
  const late = begin();
  pass(3000);
  expect(late.state).toBe('waiting');
  holders[0].release();
  expect(statesOf([...holders, late])).not.toContain('refused');
  expect(late.state).toBe('read');
});

test('a body of unknown length gives back the room that it did not use', () => {
  const holders = fill();
  const late = begin(MB);
  holders[0].complete();
  expect(late.state).toBe('read');
});
