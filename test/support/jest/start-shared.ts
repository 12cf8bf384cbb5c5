import { closeEverything } from '../leftovers';
import { startSharedHookjet } from '../shared';

export default async function startShared(): Promise<void> {
  try {
    await startSharedHookjet();
  } catch (error) {
    await closeEverything();
    throw error;
  }
}
