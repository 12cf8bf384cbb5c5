// Loaded into an app with `--require`. While the file `hold-timeouts` is in its working directory,
// no timeout of over a second fires. A wait that would have run out then lasts, so a test can tell
// by the order of things that the app waited, with no stopwatch.
const { existsSync } = require('node:fs');

const setRealTimeout = globalThis.setTimeout;

globalThis.setTimeout = Object.assign((callback, ms, ...args) => {
  if (!(ms > 1000)) return setRealTimeout(callback, ms, ...args);
  const fire = () => (existsSync('hold-timeouts') ? timer.refresh() : callback(...args));
  const timer = setRealTimeout(fire, ms);
  return timer;
}, setRealTimeout);
