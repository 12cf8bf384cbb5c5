import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  sharedHookjet,
  startReceiver,
  temporaryDirectory,
  type Receiver,
  type Workspace,
} from '../support';

const hookjet = sharedHookjet();
let workspace: Workspace;
let receiver: Receiver;

const event = (data: string, more = '') =>
  `{"workspace":"${workspace.id}","type":"thing.happened",${more}"data":${data}}`;

function publish(content: string | Buffer, ...options: string[]) {
  const file = join(temporaryDirectory(), 'events.json');
  writeFileSync(file, content);
  return hookjet.run(['publish', file, ...options]);
}

beforeEach(async () => {
  receiver = await startReceiver();
  workspace = await hookjet.api.createWorkspace();
  await workspace.createEndpoint({ url: receiver.url, event_types: ['thing.happened'] });
});
afterEach(() => receiver.close());

describe('hookjet publish', () => {
  it('sends the payload as it was written', async () => {
    const data = '{ "id":9007199254740993,\r\n "p":1.10, "s":"\\u00e9 本" }';
    const { code, stdout } = await publish(`\ufeff[\r\n${event(data)}\r\n]\r\n`);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^1 accepted/)]);
    await receiver.waitFor(1);
    expect(receiver.requests[0].text).toContain(`"data":${data}`);
  });

  it('names the line of each refused event, and sends the rest', async () => {
    const lines = [
      event('{"n":1}'),
      '',
      '{"workspace":',
      event('{}', '"colour":1,'),
      event('{"s":"\xff"}'),
      event('{"n":2}'),
    ];
    const { code, stdout, stderr } = await publish(Buffer.from(lines.join('\r\n'), 'latin1'));
    expect([code, stdout]).toEqual([1, '2 accepted, 0 duplicate, 3 refused\n']);
    expect(stderr).toMatch(/^Line 3: .*not valid JSON.*\nLine 4: .*colour.*\nLine 5: .*UTF-8.*\n$/);
    await receiver.waitFor(2);
    expect(receiver.requests.map((request) => request.json().data.n).sort()).toEqual([1, 2]);
  });

  it('reads standard input, and gives scripts a result for each line', async () => {
    const input = `${event('{}', '"id":"once",')}\n${event('{}', '"id":"once",')}\n`;
    const { code, stdout } = await hookjet.run(['publish', '-', '--json'], { input });
    expect(code).toBe(0);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { line: 1, id: 'once', duplicate: false },
      { line: 2, id: 'once', duplicate: true },
    ]);
  });

  it('takes more than one batch holds, and an event that no batch would', async () => {
    const unsubscribed = event('{}').replace('thing.happened', 'other');
    const huge = event(`{"s":"${'x'.repeat(17 * 1024 * 1024)}"}`);
    const { stdout, stderr } = await publish(
      [...Array(1500).fill(unsubscribed), huge, unsubscribed].join('\n'),
    );
    expect(stdout).toBe('1501 accepted, 0 duplicate, 1 refused\n');
    expect(stderr).toMatch(/^Line 1501: .*limit.*\n$/);
  });

  it('fails on an empty file, a missing one, and a wrong key', async () => {
    const results = await Promise.all([
      publish('\n'),
      hookjet.run(['publish', 'missing.json']),
      hookjet.run(['publish', '-'], { input: event('{}'), env: { HOOKJET_KEY: 'wrong' } }),
    ]);
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual([
      [1, expect.stringContaining('holds no events')],
      [1, expect.stringContaining('missing.json cannot be read')],
      [1, expect.stringMatching(/UNAUTHORIZED.*Nothing from line 1 on/)],
    ]);
  });
});
