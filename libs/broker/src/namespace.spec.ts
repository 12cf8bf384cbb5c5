import { validateSettings } from '@hookjet/settings';
import { countShares, LAYOUT_VERSION, planSizes, planStreams } from './layout';
import { NO_LIMITS } from './limits';
import { kindOfStream, Namespace, partitionOfStream } from './namespace';

const ALIKE = [
  ...['hookjet', 'hookjet_staging', 'hookjet-staging', 'hookjet_events', 'hookjet_events_0'],
  ...['hookjet_facts', 'hookjet_set', 'hookjet_source', 'events', 'queue2', 'held_1', 'kv'],
];

function streamsOf(name: string): string[] {
  const settings = validateSettings({ HOOKJET_NAMESPACE: name });
  const layout = { version: LAYOUT_VERSION, partitions: 2, createdAt: 0 };
  return planStreams(settings, layout, 1, NO_LIMITS).map((plan) => plan.name);
}

test.each(ALIKE)('%s owns its own streams, and neither a look-alike nor a source', (name) => {
  const namespace = new Namespace(name);
  const ofSources = ALIKE.flatMap((each) =>
    ['0', 'events_0', 'facts'].map((source) => new Namespace(each).sourceStream(source)),
  );
  const all = [...ALIKE.flatMap(streamsOf), ...ofSources];
  expect(all.filter((stream) => namespace.owns(stream))).toEqual(streamsOf(name));
  expect(ofSources.filter((stream) => partitionOfStream(stream) !== undefined)).toEqual([]);
});

test.each(ALIKE)("%s does not change a stream's kind or partition", (name) => {
  const namespace = new Namespace(name);
  const read = ({ name: stream }) => [kindOfStream(stream), partitionOfStream(stream)];
  for (const kind of ['events', 'dispatch', 'queue', 'facts'] as const) {
    expect(read(namespace[kind](12))).toEqual([kind, 12]);
  }
  expect(read(namespace.held)).toEqual(['held', undefined]);
  expect(read(namespace.layout)).toEqual(['facts', undefined]);
});

test('letter case and spaces make no other namespace', () => {
  expect(validateSettings({ HOOKJET_NAMESPACE: ' Staging ' }).namespace).toBe('staging');
});

test.each(['a.b', 'a b', 'a*', '>', '$JS', '_INBOX', '1st', 'a/b', 'é', 'a'.repeat(33)])(
  '%s is refused',
  (HOOKJET_NAMESPACE) => {
    expect(() => validateSettings({ HOOKJET_NAMESPACE })).toThrow('HOOKJET_NAMESPACE must be');
  },
);

test('the shares that are counted are those that are given out', () => {
  const sizes = [...planSizes(new Namespace('hookjet'), 5, 1).values()];
  expect(sizes.reduce((sum, size) => sum + size)).toBe(countShares(5));
});
