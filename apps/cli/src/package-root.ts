import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The compiled form of this file is in dist/apps/cli/src. */
export const PACKAGE_ROOT = join(__dirname, '..', '..', '..', '..');

export const PACKAGE = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as {
  version: string;
  description: string;
};
