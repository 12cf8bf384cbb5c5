import { inLanes } from '../rig/publishers.mjs';
import { workspaceId } from '../rig/traffic.mjs';
import { callApi } from '../systems/hookjet.mjs';

/** Gives every endpoint of either sender a fixed delay between retries, and a limit of its own. */
export async function setRules(system, { retryMs = 5000, rateLimit = null }) {
  if (system.worker) return system.worker.setRules({ retryMs, rateLimit });
  const retry = { delays: [`${retryMs}ms`], jitter: 0, repeat_last: true };
  const profile = { extends: 'standard', retry, rate_limit: rateLimit };
  await callApi(system, '/v1/profiles/bench', profile, 'PUT');
  system.hasRules ??= inLanes(4, system.workspaces, (index) =>
    callApi(
      system,
      `/v1/workspaces/${workspaceId(index)}`,
      { profile: 'bench', force: true },
      'PUT',
    ),
  );
  await system.hasRules;
}
