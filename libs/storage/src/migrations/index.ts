import type { MigrationObject } from '@mikro-orm/core';
import { CreateSettings } from './0001-create-settings';
import { CreateLog } from './0002-create-log';

export const MIGRATIONS_TABLE = 'hookjet_migrations';

/** Append only: a database records the names that it has run. */
export const migrationsList: MigrationObject[] = [
  { name: '0001-create-settings', class: CreateSettings },
  { name: '0002-create-log', class: CreateLog },
];
