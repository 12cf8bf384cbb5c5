import { Api, startApp, until } from '../support';
import { signIn } from '../support/console-session';

const count = (text: string, part: string) => text.split(part).length - 1;

it('the demo prints a verified delivery, a curl line and links to both pages, run after run', async () => {
  const demo = await startApp('up', {}, { args: ['--demo'] });

  for (const run of [1, 2]) {
    await until(() => count(demo.output(), 'Hookjet is running') === run);
    const printed = () => demo.output().split('Starting Hookjet')[run];
    expect(printed()).toMatch(/verified its signature:\n[^]*webhook-signature: v1,[^]*in_1001/);
    expect(printed()).toContain(`${demo.url}/portal`);
    const link = demo.api.as(printed().split(`${demo.url}/console/#sign-in=`)[1].split('\n')[0]);
    expect((await (await signIn(link)).get('/v1/status')).status).toBe(200);
    await expect(signIn(link)).rejects.toThrow('SIGN_IN_LINK_ENDED');

    const [, url, token, event] =
      /curl (\S+) -H 'Authorization: Bearer (\S+)' .* -d '(.*)'/.exec(printed()) ?? [];
    expect((await new Api('', token).post(url, event)).status).toBe(202);
    await until(() => /verified its signature:\n(.*\n){3}.*in_1002/.test(printed()));

    const { stdout } = await until(async () => {
      const result = await demo.run(['endpoints', 'list', 'demo'], { cwd: demo.directory });
      return /Healthy.*succeeded.*\n.*Failing.*failed/.test(result.stdout) && result;
    });
    expect(stdout.trim().split('\n')).toHaveLength(3);
    expect(demo.logs()).toEqual([]);

    expect(await demo.stop()).toBe(0);
    if (run === 1) await demo.start();
  }
});
