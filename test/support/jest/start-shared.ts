import { HOOKJET_MAIN } from '../command';
import { prepareFastStarts } from '../fast-starts';
import { closeEverything } from '../leftovers';
import { useEachPortOnce } from '../ports';
import { startSharedHookjet } from '../shared';

export default async function startShared(): Promise<void> {
  try {
    useEachPortOnce();
    // The shared installation goes without the cache, and so loads as a user's does.
    const [cache] = await Promise.all([prepareFastStarts(HOOKJET_MAIN), startSharedHookjet()]);
    process.env.TEST_MODULE_CACHE = cache;
  } catch (error) {
    await closeEverything();
    throw error;
  }
}
