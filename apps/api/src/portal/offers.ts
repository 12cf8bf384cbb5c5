import { Directory } from '@hookjet/directory';
import { Settings } from '@hookjet/settings';
import { Database, Endpoint } from '@hookjet/storage';
import { Injectable } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { type Caller, profileNamed, requireMayWrite } from '../access';
import { Visibility } from '../history';
import { Nested, Problem, Text, Whole } from '../http';
import {
  EndpointFinder,
  endpointLimit,
  mayUseEndpoints,
  requireCreatingKey,
  requireMayChange,
  requireMayCreate,
  requireMayReplay,
  requireMayResend,
  requireRoom,
  requireSwitchedOn,
} from '../management';
import { requireSendable } from '../resend';
import { PortalRules, rulesOf, ScopeList } from './rules-view';

export class AddingOffer {
  /** The default comes first. */
  @ScopeList() scopes!: readonly string[];
  @Text({ nullable: true, description: 'With no `scopes`: the code of the refusal' })
  refusal!: string | null;
  @Whole({ description: 'How many endpoints the workspace can have' }) limit!: number;
}

export class EndpointOffer {
  @Nested(PortalRules) rules!: PortalRules;
  @Text({ nullable: true, description: 'The code with which any `PATCH` would be refused' })
  edit_refusal!: string | null;
  @Text({ nullable: true, description: 'Likewise for a replay' }) replay_refusal!: string | null;
  @Text({ nullable: true, description: 'Likewise for `retry-waiting`' })
  retry_refusal!: string | null;
  @ApiProperty({
    type: 'number',
    nullable: true,
    description: 'The lowest rate limit that it is under',
  })
  pace!: number | null;
}

async function refusalBy(checks: () => void | Promise<void>): Promise<string | null> {
  try {
    await checks();
    return null;
  } catch (error) {
    if (error instanceof Problem) return error.code;
    throw error;
  }
}

/** Runs the routes' own checks ahead of time, so that the page offers nothing that they refuse. */
@Injectable()
export class Offers {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly finder: EndpointFinder,
    private readonly visibility: Visibility,
  ) {}

  async adding(caller: Caller): Promise<AddingOffer> {
    const { profile, workspace } = caller;
    const { maxEndpoints } = this.settings;
    const count = await this.database.fork().count(Endpoint, { workspaceUid: workspace.uid });
    const refusals = await Promise.all(
      profile.endpoints.scopes.map((scope) =>
        refusalBy(() => {
          requireMayWrite(caller);
          mayUseEndpoints(caller);
          requireMayCreate(caller, scope);
          requireRoom(count, profile, maxEndpoints);
        }),
      ),
    );
    const scopes = profile.endpoints.scopes.filter((_, index) => refusals[index] === null);
    // Anyone may have an endpoint of their own, so what stops that is the reason that matters.
    const refusal = refusals[profile.endpoints.scopes.indexOf('user')] ?? refusals[0] ?? null;
    return {
      scopes,
      refusal: scopes.length > 0 ? null : refusal,
      limit: endpointLimit(profile, maxEndpoints),
    };
  }

  async endpoint(caller: Caller, id: string): Promise<EndpointOffer> {
    const endpoint = await this.finder.visible(caller, id);
    const name = endpoint.profile ?? caller.workspace.profile;
    const profile = profileNamed(this.directory.profiles, name);
    const refusal = await refusalBy(() => {
      requireMayWrite(caller);
      requireMayChange(caller, endpoint);
      requireSwitchedOn(caller, endpoint.scope);
      return requireCreatingKey(this.database, caller, endpoint, profile);
    });
    const target = (await this.visibility.of(caller)).target(id);
    const refusalToSend = (requireMay: typeof requireMayResend): Promise<string | null> =>
      refusalBy(() => {
        requireMayWrite(caller);
        requireMay(caller, target.endpoint);
        requireSendable(target.endpoint);
      });
    const limits = [endpoint.rateLimit ?? profile.rateLimit, caller.workspace.rateLimit].filter(
      (limit) => limit !== null,
    );
    const pace = limits.length > 0 ? Math.min(...limits) : null;
    return {
      rules: rulesOf(profile),
      edit_refusal: refusal,
      replay_refusal: await refusalToSend(requireMayReplay),
      retry_refusal: await refusalToSend(requireMayResend),
      pace,
    };
  }
}
