import { thinCounts } from '../../libs/delivery-log/src/retention/expired-counts';
import { sharedHookjet, succeeded } from '../support';
import { logOldDeliveries } from '../support/old-deliveries';
import { addChangesOf, OF_WORKSPACE, withPool } from '../support/rollups';

const hookjet = sharedHookjet();

async function setUp() {
  const workspace = await hookjet.api.createWorkspace();
  const { id: endpointId } = await workspace.createEndpoint({ url: 'https://unused.test/' });
  const ask = (query: Record<string, string>) =>
    hookjet.api.get(`${workspace.path}/deliveries/stats?${new URLSearchParams(query)}`);
  return {
    workspace,
    endpointId,
    ask,
    log: (times: number[]) => logOldDeliveries(hookjet, { workspace, endpointId }, times),
    days: async (query: Record<string, string>) =>
      (await succeeded(ask({ bucket: '1d', ...query }))).data.map(({ start, succeeded }) => [
        Date.parse(start),
        succeeded,
      ]),
  };
}

test.each([
  ['America/Los_Angeles', ['2025-11-01T07:00Z', '2025-11-02T07:00Z', '2025-11-03T08:00Z']],
  ['America/Los_Angeles', ['2025-03-08T08:00Z', '2025-03-09T08:00Z', '2025-03-10T07:00Z']],
  ['Asia/Kolkata', ['2025-10-31T18:30Z', '2025-11-01T18:30Z', '2025-11-02T18:30Z']],
  [' asia/kathmandu ', ['2025-10-31T18:15Z', '2025-11-01T18:15Z', '2025-11-02T18:15Z']],
])('days in %s begin at %j, also once the deliveries have expired', async (time_zone, starts) => {
  const { workspace, log, days } = await setUp();
  const [first, second, third] = starts.map(Date.parse);
  await log([first - 1, first, second - 1, second, second + 1, third - 1, third]);
  const query = { time_zone, since: starts[0], until: new Date(third + 3_600_000).toISOString() };
  const expected = [
    [first, 2],
    [second, 3],
    [third, 1],
  ];

  expect(await days(query)).toEqual(expected);
  await hookjet.query(`delete from log_deliveries where ${OF_WORKSPACE}`, [workspace.id]);
  expect(await days(query)).toEqual(expected);
  await addChangesOf(hookjet, workspace);
  expect(await days(query)).toEqual(expected);
});

test('counts are the same before and after their changes are added, and outlast an endpoint', async () => {
  const { workspace, endpointId, log, days } = await setUp();
  const other = await workspace.createEndpoint({ url: 'https://unused.test/' });
  const start = (Math.floor(Date.now() / 3_600_000) - 3) * 3_600_000;
  const [since, until] = [start, start + 7_200_000].map((time) => new Date(time).toISOString());
  const counts = async (query: Record<string, string>) =>
    (await days({ since, until, ...query })).map(([, count]) => count).filter(Boolean);
  const inEachWay = () =>
    Promise.all([
      counts({ bucket: '1h' }),
      counts({ bucket: '1m' }),
      counts({ bucket: '1h', endpoint_id: endpointId }),
      counts({ bucket: '1m', endpoint_id: endpointId }),
    ]);
  const logOther = () => logOldDeliveries(hookjet, { workspace, endpointId: other.id }, [start]);
  await log([start, start + 60_000]);
  await logOther();
  await addChangesOf(hookjet, workspace);
  await log([start + 60_000, start + 3_600_000]);
  await logOther();
  const expected = [
    [5, 1],
    [3, 2, 1],
    [3, 1],
    [1, 2, 1],
  ];

  expect(await inEachWay()).toEqual(expected);
  await succeeded(hookjet.api.delete(`${workspace.path}/endpoints/${other.id}`));
  await addChangesOf(hookjet, workspace);
  expect(await inEachWay()).toEqual(expected);
});

test('counts are the same before and after old minutes are joined', async () => {
  const { workspace, log, days } = await setUp();
  const midnight = Date.parse('2025-11-01T18:15Z');
  const query = { time_zone: 'Asia/Kathmandu', since: '2025-11-01', until: '2025-11-02' };
  const counts = async () => (await days(query)).map(([, count]) => count);
  await log([midnight - 1, midnight, midnight]);
  await addChangesOf(hookjet, workspace);
  await hookjet.query(
    `update log_counts set width = 60000, start = start + 60000 where ${OF_WORKSPACE} and width = 900000`,
    [workspace.id],
  );
  await log([midnight]);
  await addChangesOf(hookjet, workspace);
  expect(await counts()).toEqual([1, 3]);

  await withPool(hookjet, (pool) => thinCounts(pool, Date.now(), 0));
  const minutes = `select from log_counts where ${OF_WORKSPACE} and width = 60000`;
  expect(await hookjet.query(minutes, [workspace.id])).toEqual([]);
  expect(await counts()).toEqual([1, 3]);
});

test('without a zone days are in UTC, and an unknown zone is refused by name', async () => {
  const { log, days, ask } = await setUp();
  const midnight = Date.parse('2025-11-02');
  await log([midnight - 1, midnight, midnight + 1]);

  expect(await days({ since: '2025-11-01T12:00Z', until: '2025-11-03' })).toEqual([
    [Date.parse('2025-11-01'), 1],
    [midnight, 2],
  ]);
  const { status, body } = await ask({ time_zone: 'Mars/Olympus' });
  expect([status, body.errors[0].location]).toEqual([422, 'time_zone']);
});
