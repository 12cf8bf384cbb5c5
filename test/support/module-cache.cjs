// Finding, reading and compiling 3,000 files of packages is most of what a start of Hookjet costs,
// and the tests start it hundreds of times. Run as a program, this loads the files that it is given
// and saves that work in TEST_MODULE_CACHE. Loaded with `--require`, it reuses the work.
// Hookjet's own files are compiled as ever. Node 22's NODE_COMPILE_CACHE does a part of this.
const { readFileSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname } = require('node:path');
const { deserialize, serialize } = require('node:v8');
const { Script } = require('node:vm');

const file = process.env.TEST_MODULE_CACHE;
const isSaving = require.main === module;
const { paths, scripts } = isSaving
  ? { paths: new Map(), scripts: new Map() }
  : deserialize(readFileSync(file));

const resolve = Module._resolveFilename;
Module._resolveFilename = function (request, parent, isMain, options) {
  if (options?.paths || !parent?.path) return resolve.call(this, request, parent, isMain, options);
  const key = `${parent.path}\0${request}`;
  if (!paths.has(key)) paths.set(key, resolve.call(this, request, parent, isMain, options));
  return paths.get(key);
};

/** A Script cannot use `import()`, nor be an ES module. */
function compile(filename) {
  const text = readFileSync(filename, 'utf8');
  if (!filename.includes('/node_modules/') || /\bimport\s*\(/.test(text)) return undefined;
  const source = Module.wrap(text);
  try {
    const script = new Script(source, { filename });
    scripts.set(filename, { source: Buffer.from(source), script });
    return script;
  } catch {
    return undefined;
  }
}

function recall(filename) {
  const { source, cachedData } = scripts.get(filename) ?? {};
  return source && new Script(source.toString(), { filename, cachedData });
}

const loadAsEver = Module._extensions['.js'];
Module._extensions['.js'] = (loading, filename) => {
  const script = isSaving ? compile(filename) : recall(filename);
  if (!script) return loadAsEver(loading, filename);
  const own = Object.assign((request) => loading.require(request), {
    resolve: (...args) => Module.createRequire(filename).resolve(...args),
    main: process.mainModule,
    cache: Module._cache,
    extensions: Module._extensions,
  });
  const { exports } = loading;
  script.runInThisContext().call(exports, exports, own, loading, filename, dirname(filename));
};

if (isSaving) {
  for (const entry of process.argv.slice(2)) require(entry);
  for (const [filename, { source, script }] of scripts) {
    scripts.set(filename, { source, cachedData: script.createCachedData() });
  }
  writeFileSync(file, serialize({ paths, scripts }));
}
