import type { ProfileDocument } from '@hookjet/profiles';
import { Injectable } from '@nestjs/common';
import type { Actor } from '../access';
import { type FieldFault, Problem } from '../http';
import { type ProfilePlan, ProfilesService } from '../management';
import { SourcesService } from '../sources';
import { differencesOf } from './account-plan';
import { Accounts } from './accounts';
import type { ApplyReport, ApplyRequest, DeclaredSource, Difference } from './apply-fields';
import { refuseAt, repeatsIn } from './faults';

function* repeats({ sources = [], workspaces = [] }: ApplyRequest): Iterable<FieldFault> {
  yield* repeatsIn('sources', sources, 'name');
  yield* repeatsIn('workspaces', workspaces, 'id');
  for (const [index, { users = [] }] of workspaces.entries())
    yield* repeatsIn(`workspaces[${index}].users`, users, 'id');
}

const ofProfiles = ({ outcomes }: ProfilePlan): Difference[] =>
  outcomes.flatMap(({ name: id, action, changes }) =>
    action === 'unchanged'
      ? []
      : { kind: 'profile', id, action: action === 'created' ? 'create' : 'update', changes },
  );

/** Checks the whole request before it changes anything, and then changes only what differs. */
@Injectable()
export class Applier {
  constructor(
    private readonly profiles: ProfilesService,
    private readonly accounts: Accounts,
    private readonly sources: SourcesService,
  ) {}

  async run(
    actor: Actor,
    request: ApplyRequest,
    documents: ReadonlyMap<string, ProfileDocument>,
  ): Promise<ApplyReport> {
    const faults = [...repeats(request)];
    if (faults.length > 0) throw Problem.invalid(faults);
    const { dry_run = false, force, sources = [] } = request;
    let profiles = await this.profiles.store(documents, { actor, force, dryRun: true });
    let accounts = await this.accounts.plan(request, profiles.after);
    const ofSources = await this.compareSources(sources);

    // Workspaces name profiles, and the events of a source name workspaces.
    if (!dry_run) {
      if (ofProfiles(profiles).length > 0)
        profiles = await this.profiles.store(documents, { actor, force });
      accounts = await this.accounts.carryOut(actor, request, profiles.after, accounts);
      for (const [index, source] of sources.entries()) {
        if (!ofSources.some(({ id }) => id === source.name)) continue;
        await this.sources
          .put(actor, source.name, source)
          .catch((error) => refuseAt(`sources[${index}]`, error));
      }
    }
    return {
      dry_run,
      differences: [...ofProfiles(profiles), ...accounts.flatMap(differencesOf), ...ofSources],
    };
  }

  private async compareSources(sources: readonly DeclaredSource[]): Promise<Difference[]> {
    const differences: Difference[] = [];
    for (const [index, source] of sources.entries()) {
      const { isNew, changes } = await this.sources
        .compare(source.name, source)
        .catch((error) => refuseAt(`sources[${index}]`, error));
      if (changes.length > 0)
        differences.push({
          kind: 'source',
          id: source.name,
          action: isNew ? 'create' : 'update',
          changes,
        });
    }
    return differences;
  }
}
