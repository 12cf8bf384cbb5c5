import type { MigrationObject } from '@mikro-orm/core';
import { CreateSettings } from './0001-create-settings';
import { CreateLog } from './0002-create-log';
import { CreatePortalLinks } from './0003-create-portal-links';
import { NarrowRights } from './0004-narrow-rights';
import { KeepTheLogWhole } from './0005-keep-the-log-whole';
import { KeepEarlierRouting } from './0006-keep-earlier-routing';
import { KeepAnswers } from './0007-keep-answers';
import { SayWhyWebhooksAreOff } from './0008-say-why-webhooks-are-off';
import { KeepACursorForEachPartition } from './0009-keep-a-cursor-for-each-partition';
import { SuspendAndLimit } from './0010-suspend-and-limit';
import { RememberErasedEvents } from './0011-remember-erased-events';
import { CountTheLog } from './0012-count-the-log';
import { CheckTheFirstSegment } from './0013-check-the-first-segment';
import { PartitionTheLog } from './0014-partition-the-log';
import { CreateJobs } from './0015-create-jobs';
import { TrackScrubbing } from './0016-track-scrubbing';
import { NoteOriginsAndAudiences } from './0017-note-origins-and-audiences';
import { CreateSourcesAndRefusals } from './0018-create-sources-and-refusals';
import { TakeFractionsAndAuditInFull } from './0019-take-fractions-and-audit-in-full';
import { FindMessages } from './0020-find-messages';
import { WithdrawEvents } from './0021-withdraw-events';
import { CopyTheFirstEvents } from './0022-copy-the-first-events';
import { HastenRetries } from './0023-hasten-retries';
import { WarnAndRecoverAsJobs } from './0024-warn-and-recover-as-jobs';
import { NoteChangesOfCounts } from './0025-note-changes-of-counts';
import { NameOperators } from './0026-name-operators';
import { KeepMetadata } from './0027-keep-metadata';
import { LookAcrossWorkspaces } from './0028-look-across-workspaces';

export const MIGRATIONS_TABLE = 'hookjet_migrations';

export interface Step extends MigrationObject {
  /** It reads the whole log, so it has a transaction to itself, without the locks of the others. */
  readonly isLong?: boolean;
}

/** Append only: a database records the names that it has run. */
export const migrationsList: Step[] = [
  { name: '0001-create-settings', class: CreateSettings },
  { name: '0002-create-log', class: CreateLog },
  { name: '0003-create-portal-links', class: CreatePortalLinks },
  { name: '0004-narrow-rights', class: NarrowRights },
  { name: '0005-keep-the-log-whole', class: KeepTheLogWhole },
  { name: '0006-keep-earlier-routing', class: KeepEarlierRouting },
  { name: '0007-keep-answers', class: KeepAnswers },
  { name: '0008-say-why-webhooks-are-off', class: SayWhyWebhooksAreOff },
  { name: '0009-keep-a-cursor-for-each-partition', class: KeepACursorForEachPartition },
  { name: '0010-suspend-and-limit', class: SuspendAndLimit },
  { name: '0011-remember-erased-events', class: RememberErasedEvents },
  { name: '0012-count-the-log', class: CountTheLog, isLong: true },
  { name: '0013-check-the-first-segment', class: CheckTheFirstSegment, isLong: true },
  { name: '0014-partition-the-log', class: PartitionTheLog },
  { name: '0015-create-jobs', class: CreateJobs },
  { name: '0016-track-scrubbing', class: TrackScrubbing },
  { name: '0017-note-origins-and-audiences', class: NoteOriginsAndAudiences },
  { name: '0018-create-sources-and-refusals', class: CreateSourcesAndRefusals },
  { name: '0019-take-fractions-and-audit-in-full', class: TakeFractionsAndAuditInFull },
  { name: '0020-find-messages', class: FindMessages, isLong: true },
  { name: '0021-withdraw-events', class: WithdrawEvents },
  { name: '0022-copy-the-first-events', class: CopyTheFirstEvents },
  { name: '0023-hasten-retries', class: HastenRetries },
  { name: '0024-warn-and-recover-as-jobs', class: WarnAndRecoverAsJobs, isLong: true },
  { name: '0025-note-changes-of-counts', class: NoteChangesOfCounts },
  { name: '0026-name-operators', class: NameOperators },
  { name: '0027-keep-metadata', class: KeepMetadata },
  { name: '0028-look-across-workspaces', class: LookAcrossWorkspaces, isLong: true },
];

export const MIGRATIONS = migrationsList.map(({ name }) => name);
