import { eventsOf, logged } from '../erasure/jobs';
import { sharedHookjet, startReceiver, succeeded, until } from '../support';
import { missingEndpoint } from './missing-endpoints';
import { replayTarget } from './replays';

const hookjet = sharedHookjet();
const { api } = hookjet;

async function asked(args: string[], question: string) {
  const command = hookjet.launch(args, { atTerminal: true });
  await until(() => command.stdout.includes(`${question} [y/N]`), { what: question });
  return command;
}

test.concurrent('withdraw takes only what it counted, and says who had got it', async () => {
  const [ws, receiver] = await Promise.all([api.createWorkspace(), startReceiver()]);
  await ws.createEndpoint({ url: receiver.url });
  const [first] = await ws.publishMany(2);
  await logged(ws, 2, 'succeeded');
  const args = ['withdraw', ws.id, '--event-types', 'thing.*'];
  const question = 'Withdraw 2 events for good?';
  const [declined, agreed] = await Promise.all([asked(args, question), asked(args, question)]);
  expect(agreed.stdout).toContain(first);
  declined.type('\n');
  expect(await declined.result).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Nothing was done'),
  });

  await ws.publish();
  await logged(ws, 3, 'succeeded');
  agreed.type('y\n');
  const { code, stdout } = await agreed.result;
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/░.* of 2 events[^]*Withdrew 2 events/),
  ]);
  expect(stdout).toContain('Deliveries that had arrived already: 2');
  expect((await eventsOf(ws)).map(({ outcome }) => outcome)).toEqual([
    'routed',
    'withdrawn',
    'withdrawn',
  ]);
  const received = await hookjet.run(['jobs', 'received', /job_\w+/.exec(stdout)[0]]);
  expect(received.stdout).toContain(first);
});

test.concurrent('a file may have more ids than one job takes, but not none', async () => {
  const ws = await api.createWorkspace();
  const ids = await ws.publishMany(4);
  const others = Array.from({ length: 1500 }, (_, n) => `unknown-${n}`);
  const input = `\ufeff${[ids[0], ...others, '', ` ${ids[1]}`, ids[0]].join('\r\n')}`;
  const args = ['withdraw', ws.id, '--since', '1h', '--event-ids-from', '-'];
  await until(async () => (await eventsOf(ws)).length === 4);

  const [twice, dryRun, empty, faulty] = await Promise.all([
    hookjet.run(['withdraw', ws.id, '--reference', 'a', '--reference', 'b', '--yes']),
    hookjet.run([...args, '--dry-run', '--json'], { input }),
    hookjet.run([...args, '--yes'], { input: '\n' }),
    hookjet.run([...args, '--yes'], { input: `${ids[2]}\nid,type\n` }),
  ]);
  expect(twice.stderr).toContain('It takes one value');
  expect(JSON.parse(dryRun.stdout)).toMatchObject({ total: 2 });
  expect(empty).toMatchObject({ code: 1, stderr: expect.stringContaining('has no event ids') });
  expect(faulty).toMatchObject({ code: 1, stderr: expect.stringContaining('line 2') });
  expect(await hookjet.run([...args, '--yes'], { input })).toMatchObject({
    code: 0,
    stdout: 'Withdrew 2 events\n',
  });
  const withdrawn = (await eventsOf(ws)).filter(({ outcome }) => outcome === 'withdrawn');
  expect(withdrawn.map(({ id }) => id)).toEqual([ids[1], ids[0]]);
});

test.concurrent("replay and retry-waiting work with a workspace's key", async () => {
  const ws = await api.createWorkspace({ profile: { retry: { delays: ['1h'] } } });
  const env = { HOOKJET_KEY: (await ws.createMember({ admin: true })).token };
  await ws.publishMany(3);
  const { endpoint, receiver } = await replayTarget(ws, {}, 500);
  const run = (...args: string[]) => hookjet.run([...args, ws.id, endpoint.id, '--yes'], { env });

  expect(await run('replay', '--since', '1h', '--only', 'all')).toMatchObject({
    code: 0,
    stdout: 'Replayed 3 events\n',
  });
  await logged(ws, 3, 'failed');
  receiver.replyWith(200);
  expect(await run('endpoints', 'retry-waiting')).toMatchObject({
    code: 0,
    stdout: 'Made 3 retries due\n',
  });
  await logged(ws, 3, 'succeeded');
});

test.concurrent(
  'Ctrl-C leaves the job running, and one that is cancelled is a failure',
  async () => {
    const { ws, endpoint, turnOn } = await missingEndpoint(api, 100);
    await turnOn({ rate_limit: 0.5 });
    const command = hookjet.launch([
      'recover',
      ws.id,
      '--endpoint',
      endpoint.id,
      '--since',
      '1h',
      '--yes',
    ]);
    await until(() => command.stderr.includes('Started'));
    const { code, stderr } = await command.stop();
    expect([code, stderr]).toEqual([130, expect.stringMatching(/The job rec_\w+ goes on/)]);

    const [follow, cancel] = [...stderr.matchAll(/it: +hookjet (.*)/g)].map(([, line]) =>
      line.split(' '),
    );
    const following = hookjet.launch(follow);
    await until(() => following.stderr.includes('of 100 deliveries'));
    expect((await hookjet.run(cancel)).code).toBe(0);
    expect(await following.result).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('was cancelled'),
    });
    await succeeded(api.delete(ws.path));
  },
);
