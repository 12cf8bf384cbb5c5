import { join } from 'node:path';

/** The compiled form of this file is in dist/apps/cli/src. */
export const PACKAGE_ROOT = join(__dirname, '..', '..', '..', '..');
