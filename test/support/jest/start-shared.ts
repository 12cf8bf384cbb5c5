import { closeEverything } from '../leftovers';
import { useEachPortOnce } from '../ports';
import { startSharedHookjet } from '../shared';

export default async function startShared(): Promise<void> {
  try {
    useEachPortOnce();
    await startSharedHookjet();
  } catch (error) {
    await closeEverything();
    throw error;
  }
}
