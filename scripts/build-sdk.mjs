// Puts into libs/client all that its package ships. `npm pack` there runs this first.
import { cpSync, rmSync } from 'node:fs';
import { installIfStale } from './install.mjs';
import { run } from './run.mjs';

const SDK = 'libs/client';

installIfStale();
for (const folder of ['dist', 'proto'])
  rmSync(`${SDK}/${folder}`, { recursive: true, force: true });
run('Building the SDK', process.execPath, [
  'node_modules/typescript/bin/tsc',
  '-p',
  `${SDK}/tsconfig.package.json`,
]);
for (const path of ['proto/hookjet', 'LICENSE'])
  cpSync(path, `${SDK}/${path}`, { recursive: true });
