import type { MigrationObject } from '@mikro-orm/core';
import { CreateSettings } from './0001-create-settings';
import { CreateLog } from './0002-create-log';
import { CreatePortalLinks } from './0003-create-portal-links';

export const MIGRATIONS_TABLE = 'hookjet_migrations';

/** Append only: a database records the names that it has run. */
export const migrationsList: MigrationObject[] = [
  { name: '0001-create-settings', class: CreateSettings },
  { name: '0002-create-log', class: CreateLog },
  { name: '0003-create-portal-links', class: CreatePortalLinks },
];
