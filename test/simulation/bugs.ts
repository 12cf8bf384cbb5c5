import fs from 'node:fs';
import { join } from 'node:path';

interface Bug {
  /** Where the search for a rare one begins. If a change makes this stale, it only takes longer. */
  readonly seed?: number;
  /** The search for any other leaves replays out, so that its seed outlasts changes to them. */
  readonly needsReplays?: boolean;
  readonly file: string;
  readonly sound: string;
  readonly faulty: string;
}

/** Faults that are put into the core on purpose, to show that the simulation can fail. */
export const BUGS: Record<string, Bug> = {
  'early-ack': {
    seed: 11,
    file: 'apps/delivery/src/intake/subject-intake.ts',
    sound: 'return new OpenPack(message, deliveries, done, forget);',
    faulty: 'message.ack(); return new OpenPack({ ...message, ack() {} }, deliveries, done);',
  },
  'ack-before-record': {
    seed: 11,
    file: 'apps/delivery/src/recording/ack-groups.ts',
    sound: 'record.then(',
    faulty: 'record.catch(() => undefined); Promise.resolve().then(',
  },
  'ack-before-retry-is-queued': {
    seed: 164,
    file: 'apps/delivery/src/recording/recorder.ts',
    sound: 'return Promise.all([',
    faulty: 'return Promise.race([',
  },
  'ack-before-copy-at-handover': {
    seed: 384,
    file: 'apps/delivery/src/recording/recorder.ts',
    sound: 'if (source.sequence !== undefined) return source.sequence;',
    faulty: 'if (source.isQueued) return source.sequence; source.ack(); source = { ack() {} };',
  },
  'shared-message-acked-early': {
    seed: 10,
    file: 'apps/delivery/src/scheduling/open-message.ts',
    sound: 'if (this.finish()) this.open.message.ack();',
    faulty: 'this.finish(); this.open.message.ack();',
  },
  'half-a-message-is-forgotten': {
    seed: 23,
    file: 'apps/delivery/src/recording/ledger-entry.ts',
    sound: 'inherited.finished ?? []',
    faulty: '[]',
  },
  'late-finish-is-forgotten': {
    seed: 107,
    file: 'apps/delivery/src/recording/queue-ledger.ts',
    sound: 'if (late) await this.takeIn(endpoint, late.parts);',
    faulty: '',
  },
  'packed-retries-stay-at-a-stop': {
    seed: 230,
    file: 'apps/delivery/src/scheduling/lane.ts',
    sound: 'if (this.uses.lease.valid()) this.waiting.passOnRetries();',
    faulty: 'this.waiting.abandon(({ progress }) => progress.attempt > 1);',
  },
  'older-events-for-a-new-endpoint': {
    seed: 5,
    file: 'apps/fanout/src/routing/router.ts',
    sound: 'if (earlier.cameBefore(accepted, endpoint.created)) continue;',
    faulty: '',
  },
  'bookmark-before-pack': {
    seed: 235,
    file: 'apps/fanout/src/turns/turns.ts',
    sound: 'await this.uses.writer.flush();',
    faulty: 'this.uses.onStored(); await this.uses.writer.flush();',
  },
  'no-drain-notice': {
    seed: 7,
    file: 'apps/delivery/src/handover/drain-notices.ts',
    sound: 'return this.endpoints.has(endpoint);',
    faulty: 'return false;',
  },
  'drain-ends-too-soon': {
    seed: 29,
    file: 'apps/delivery/src/sending/attempts.ts',
    sound: 'sending.attempt.startedAt + endpoint.profile.timeout',
    faulty: 'sending.attempt.startedAt',
  },
  'old-url': {
    seed: 23,
    file: 'apps/delivery/src/scheduling/lane.ts',
    sound: 'const endpoint = this.lookup.current();',
    faulty:
      'const found = this.lookup.current(); const endpoint = found && { ...found, url: this.endpoint?.url ?? found.url };',
  },
  'no-due-time-check': {
    file: 'apps/delivery/src/rules/decisions.ts',
    sound: 'Math.max(progress.dueAt ?? 0, backOffUntil',
    faulty: 'Math.max(0, backOffUntil',
  },
  'late-retry': {
    seed: 2,
    file: 'apps/delivery/src/recording/recorder.ts',
    sound: 'pending.source.defer?.(until);',
    faulty: 'pending.source.defer?.(until + 60_000);',
  },
  'no-pausing': {
    seed: 13,
    file: 'apps/delivery/src/recording/endpoint-health.ts',
    sound: 'paused: run?.paused === true',
    faulty: 'paused: false',
  },
  'off-and-on-cancels-nothing': {
    seed: 5,
    file: 'apps/delivery/src/rules/decisions.ts',
    sound: 'revision < endpoint.enabledRevision',
    faulty: 'false',
  },
  'lease-outlives-its-time': {
    seed: 133,
    file: 'apps/delivery/src/handover/ownership.ts',
    sound: 'this.lease.valid()',
    faulty: '!this.lease.signal.aborted',
  },
  'failed-head-goes-last': {
    file: 'apps/delivery/src/sending/attempts.ts',
    sound: "next.kind === 'retry' && endpoint.ordered && pending.isQueued",
    faulty: 'false',
  },
  'handover-waits-for-the-slowest': {
    seed: 29,
    file: 'apps/delivery/src/handover/handover.ts',
    sound: 'const GRACE_MS = 250;',
    faulty: 'const GRACE_MS = Infinity;',
  },
  'stale-settings-at-takeover': {
    seed: 985,
    file: 'apps/fanout/src/intake/workspace-lookup.ts',
    sound: 'await this.settings.current.latestRevision(uid)',
    faulty: '0',
  },
  'no-workspace-is-heavy': {
    seed: 78,
    file: 'apps/fanout/src/recording/placement.ts',
    sound: 'total <= Math.min(this.sharedCost, ofStore)',
    faulty: 'true',
  },
  'a-turn-never-ends': {
    file: 'apps/fanout/src/turns/turns.ts',
    sound: "const ending = mayGo ? await this.takeTurn(work) : 'waits';",
    faulty:
      "let ending = mayGo ? 'more' : 'waits'; while (ending === 'more') { ending = await this.takeTurn(work); await this.store(); }",
  },
  'own-packs-overtake-shared-ones': {
    seed: 73,
    file: 'apps/delivery/src/intake/pack-intake.ts',
    sound: 'isNext(sequence) &&',
    faulty: '',
  },
  'light-again-too-soon': {
    seed: 179,
    file: 'apps/fanout/src/recording/placement.ts',
    sound: 'const sizes = await this.streams.dispatch.sizes();',
    faulty:
      'const sizes = new Map([...(await this.streams.dispatch.sizes())].filter(([uid]) => !uid));',
  },
  'half-an-event-is-forgotten': {
    seed: 16,
    file: 'apps/fanout/src/reading.ts',
    sound: 'new Jobs(bookmark.partway,',
    faulty: 'new Jobs({},',
  },
  'half-a-pack-is-forgotten': {
    seed: 193,
    file: 'apps/delivery/src/intake/subject-intake.ts',
    sound: 'halfOpen.doneOf(this.subject, message)',
    faulty: '0',
  },
  'suspension-is-ignored': {
    seed: 2,
    file: 'apps/delivery/src/scheduling/lane.ts',
    sound: 'const endpoint = this.lookup.current();',
    faulty:
      'const found = this.lookup.current(); const endpoint = found && { ...found, suspended: false };',
  },
  'withdrawal-ends-with-its-job': {
    seed: 28,
    file: 'libs/policy/src/bans.ts',
    sound: 'if (listedBy) return listedBy;',
    faulty: "if (listedBy) return listedBy === 'withdrawal' ? null : listedBy;",
  },
  'doubt-counts-as-no-ban': {
    seed: 62,
    file: 'apps/delivery/src/scheduling/screening.ts',
    sound: 'this.banCheck.isBanned(pending, this.bans) === false;',
    faulty: '!this.banCheck.isBanned(pending, this.bans);',
  },
  'no-limit-on-a-workspace': {
    seed: 27,
    file: 'apps/delivery/src/scheduling/rate-limits.ts',
    sound: 'workspaceRateLimit === null',
    faulty: 'true',
  },
  'replay-forgets-its-batch': {
    seed: 103,
    needsReplays: true,
    file: 'apps/worker/src/jobs/replay.ts',
    sound: 'const stored = { ...cursor, after, planned };',
    faulty: 'const stored = { ...cursor, after };',
  },
  'replay-ignores-its-pace': {
    seed: 124,
    needsReplays: true,
    file: 'apps/worker/src/recovery/feeds.ts',
    sound: 'const events = window - waiting.length;',
    faulty: 'const events = 100;',
  },
  'newer-record-set-aside': {
    seed: 12,
    file: 'apps/delivery/src/intake/unreadable.ts',
    sound: "kindOf(error) === 'bad_data'",
    faulty: 'true',
  },
};

/** Changes the file as it is read for compiling. Nothing on disk changes. */
export function plantBug(name: string): void {
  const { file, sound, faulty } = BUGS[name];
  const path = join(__dirname, '../..', file);
  const read = fs.readFileSync;
  const source = read(path, 'utf8');
  if (!source.includes(sound)) throw new Error(`${file} no longer has "${sound}"`);
  fs.readFileSync = ((target, ...rest) =>
    target === path ? source.replace(sound, faulty) : read(target, ...rest)) as typeof read;
}
