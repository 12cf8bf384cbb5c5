import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { HOOKJET_MAIN } from '../support';

const TEXT = 'Bücher\u009b2J\u007f\u202egpj\u2066\u2028\n';

/** From a process of its own, since the log writes straight to its descriptors. */
function logged(logFormat: string): string {
  const script = `
    const { Log } = require(process.argv[1]);
    const text = ${JSON.stringify(TEXT)};
    new Log({ logLevel: 'info', logFormat: '${logFormat}' })
      .child({ bound: text })
      .warn({ [text]: { nested: [text] }, err: new Error(text) }, text);`;
  const library = join(HOOKJET_MAIN, '../../../../libs/telemetry/src/log.js');
  const { stdout, stderr } = spawnSync(process.execPath, ['-e', script, library]);
  return `${stdout}${stderr}`;
}

describe("a log line with controls from users' text", () => {
  it('is the same JSON, with escapes', () => {
    const line = logged('json');
    expect(line).toMatch(/^[ -~ü]+\n$/);
    expect(JSON.parse(line)).toMatchObject({
      msg: TEXT,
      bound: TEXT,
      [TEXT]: { nested: [TEXT] },
      err: { message: TEXT, stack: expect.stringContaining(TEXT) },
    });
  });

  it('shows them as escapes in the text format', () => {
    const line = logged('text');
    expect(line).toMatch(/^[ -~ü]+\n$/);
    expect(line).toContain('warn Bücher\\u009b2J\\u007f\\u202egpj\\u2066\\u2028\\u000a ');
  });
});
