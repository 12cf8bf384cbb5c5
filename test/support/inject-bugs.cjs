// Loaded into an app with `--require`. While the file `bugs/Class.method` is in its working
// directory, that method throws whenever its arguments mention the file's text.
const { existsSync, readFileSync } = require('node:fs');
const Module = require('node:module');
const { inspect } = require('node:util');

const waiting = new Set(process.env.TEST_BUGS.split(','));

function infect(prototype, method, file) {
  const sound = prototype[method];
  prototype[method] = function (...args) {
    if (existsSync(file) && inspect(args, { depth: 5 }).includes(readFileSync(file, 'utf8'))) {
      throw new TypeError('an injected bug');
    }
    return sound.apply(this, args);
  };
}

const load = Module.prototype.require;
Module.prototype.require = function (path) {
  const loaded = load.call(this, path);
  for (const site of this.filename?.includes('node_modules') ? [] : waiting) {
    const [name, method] = site.split('.');
    if (!loaded?.[name]?.prototype?.[method]) continue;
    infect(loaded[name].prototype, method, `bugs/${site}`);
    waiting.delete(site);
  }
  return loaded;
};
