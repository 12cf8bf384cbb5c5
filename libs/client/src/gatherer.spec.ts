import { Gatherer } from './gatherer';

const turn = (): Promise<void> => new Promise(setImmediate);

/** Each request stays under way until the test answers it. An event is its number. */
function gathering() {
  const requests = [];
  const post = (_target, body) =>
    new Promise((resolve) => {
      const parsed = JSON.parse(body);
      const accepted = parsed.events ? { results: parsed.events.map((id) => ({ id })) } : {};
      const answer = (refusal?) => resolve(refusal ?? { body: accepted, headers: new Headers() });
      requests.push({ events: parsed.events ?? parsed, answer });
    });
  const gatherer = new Gatherer(post as never, 15_000);
  const send = (...numbers: number[]): void => numbers.forEach((n) => void gatherer.send(`${n}`));
  const sent = async () => {
    await turn();
    await turn();
    return requests.map(({ events }) => events);
  };
  return { requests, send, sent };
}

// No call runs out of patience here.
jest.mock('node:timers', () => ({ ...jest.requireActual('node:timers'), setTimeout: jest.fn() }));

it('sends lone calls at once, until four are under way', async () => {
  const { requests, send, sent } = gathering();
  for (const n of [1, 2, 3, 4, 5, 6]) {
    send(n);
    await turn();
  }
  expect(await sent()).toEqual([1, 2, 3, 4]);
  requests[0].answer();
  expect(await sent()).toEqual([1, 2, 3, 4, [5, 6]]);
});

it('lets no call overtake a batch, even one that must be split', async () => {
  const { requests, send, sent } = gathering();
  send(1, 2, 3, 4);
  await turn();
  send(5);
  expect(await sent()).toHaveLength(1);
  requests[0].answer({ status: 422, code: 'VALIDATION_ERROR' });
  expect((await sent()).slice(1)).toEqual([[1, 2]]);
  requests[1].answer();
  expect((await sent()).slice(2)).toEqual([[3, 4]]);
  requests[2].answer();
  expect((await sent()).slice(3)).toEqual([5]);
});
