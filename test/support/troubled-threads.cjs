// Loaded into an app with `--require`. Each thread but the main one obeys files in the working
// directory: it is stuck while there is `stuck`, and logs a burst and dies when there is `die`.
const { existsSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { isMainThread } = require('node:worker_threads');

function look() {
  while (existsSync('stuck')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  if (!existsSync('die')) return;
  const { Log } = require(join(dirname(process.argv[1]), '../../../../../libs/telemetry/src'));
  const log = new Log({ logLevel: 'info', logFormat: 'json' });
  for (let n = 0; n < 200; n++) log.info({ n, text: 'x'.repeat(10_000) }, 'Last words');
  throw new Error('an injected crash');
}

if (!isMainThread) setInterval(look, 20);
