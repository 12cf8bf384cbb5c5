import type { WorkspaceSnapshot } from '@hookjet/directory';
import type { Profile } from '@hookjet/profiles';

interface ProfileHolder {
  readonly profile: Profile;
}

/** One endpoint for each other profile in use. Holders are kept, since a profile can change under them. */
const otherProfiles = new WeakMap<WorkspaceSnapshot, readonly ProfileHolder[]>();

function findOtherProfiles(workspace: WorkspaceSnapshot): ProfileHolder[] {
  const holders = new Map<string, ProfileHolder>();
  for (const endpoint of workspace.endpoints.values()) holders.set(endpoint.profile.name, endpoint);
  holders.delete(workspace.profile.name);
  return [...holders.values()];
}

/** The names that flat envelopes take here: the workspace's, and those of endpoints on another profile. */
export function reservedNamesIn(workspace: WorkspaceSnapshot): ReadonlySet<string> {
  let others = otherProfiles.get(workspace);
  if (!others) otherProfiles.set(workspace, (others = findOtherProfiles(workspace)));
  if (others.length === 0) return workspace.profile.reservedNames;
  return new Set([workspace, ...others].flatMap(({ profile }) => [...profile.reservedNames]));
}
