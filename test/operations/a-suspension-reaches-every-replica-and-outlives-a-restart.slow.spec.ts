import { type App, eventually, startStack } from '../support';

test("the installation's suspension is in each replica's status and metrics", async () => {
  const stack = await startStack({ HOOKJET_PARTITIONS: '1' });
  await stack.migrate();
  const [first, second] = await Promise.all([stack.startApp('api'), stack.startApp('api')]);
  // The gauge first, since reading the status would bring it up to date.
  const shows = async (app: App, suspended: boolean): Promise<void> => {
    await eventually(async () =>
      expect(await app.metric('hookjet_suspended')).toBe(Number(suspended)),
    );
    expect((await app.api.get('/v1/status')).body.suspended).toBe(suspended);
  };

  expect((await first.api.post('/v1/suspend')).body).toEqual({ suspended: true });
  await shows(second, true);
  await second.restart();
  await shows(second, true);
  expect((await second.run(['status'])).stdout).toMatch(/Sending\W+suspended/);
  expect((await second.api.post('/v1/resume')).body).toEqual({ suspended: false });
  await shows(first, false);
});
