import { Dispatch, Queues } from '@hookjet/broker';
import { systemClock } from '@hookjet/clock';
import {
  Arrivals,
  Backfills,
  FirstAttempts,
  Jobs,
  ReplayLog,
  ReplayWalk,
} from '@hookjet/delivery-log';
import { Directory } from '@hookjet/directory';
import { newStamp } from '@hookjet/records';
import { Settings } from '@hookjet/settings';
import { Database } from '@hookjet/storage';
import type { Provider } from '@nestjs/common';
import { Feeds } from '../recovery/feeds';
import { Replay } from './replay';

const feedsProvider: Provider = {
  provide: Feeds,
  inject: [FirstAttempts, Queues, Arrivals, Settings],
  useFactory: (
    firstAttempts: FirstAttempts,
    queues: Queues,
    arrivals: Arrivals,
    { backlogMaxBytes }: Settings,
  ) => new Feeds({ clock: systemClock, firstAttempts, queues, arrivals, backlogMaxBytes }),
};

const replayProvider: Provider = {
  provide: Replay,
  inject: [Database, Directory, Jobs, ReplayLog, Arrivals, Backfills, Dispatch, ReplayWalk, Feeds],
  useFactory: (
    database: Database,
    directory: Directory,
    jobs: Jobs,
    log: ReplayLog,
    arrivals: Arrivals,
    backfills: Backfills,
    dispatch: Dispatch,
    walk: ReplayWalk,
    feeds: Feeds,
  ) =>
    new Replay({
      ...{ clock: systemClock, newStamp, jobs, log, arrivals, backfills, dispatch, walk, feeds },
      settings: {
        get sharedRevision(): number {
          return directory.sharedRevision;
        },
        latest: async (uid) => directory.load(uid, await database.revisionOf(uid)),
      },
    }),
};

/** Plugs in the real ports, where the simulation has fakes. */
export const REPLAY_PROVIDERS = [feedsProvider, replayProvider];
