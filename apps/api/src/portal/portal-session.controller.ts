import { Settings } from '@hookjet/settings';
import { Database, User } from '@hookjet/storage';
import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, type Caller, CurrentCaller } from '../access';
import { Answers, Operation, Problem } from '../http';
import { EndpointOffer, Offers } from './offers';
import { rulesOf } from './rules-view';
import { brandingOf, BrandingView, SessionView } from './session-view';

/** What the page needs before it can use the public routes. It ships with them, as one piece. */
@ApiTags('Portal page (internal)')
@Controller('v1/portal')
export class PortalSessionController {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly offers: Offers,
  ) {}

  /** Needs no token, so that an expired link is still explained in the provider's name. */
  @Get('branding')
  @Access('anyone')
  @Operation('Portal_branding', "The provider's name, logo and colour; may change in any release")
  @Answers(200, BrandingView)
  branding(): BrandingView {
    return brandingOf(this.settings);
  }

  @Get('session')
  @Access('member')
  @Operation('Portal_session', "The link's user and the page's rules; may change in any release")
  @Answers(200, SessionView)
  async session(@CurrentCaller() caller: Caller): Promise<SessionView> {
    const { workspace, userId, admin, readOnly, profile } = caller;
    const user =
      userId &&
      (await this.database.fork().findOne(User, { workspaceUid: workspace.uid, id: userId }));
    if (!user) throw Problem.unauthorized('The portal needs a user');
    return {
      workspace: { id: workspace.id, name: workspace.name },
      user: { id: user.id, name: user.name || user.email || user.id, admin },
      read_only: readOnly,
      branding: brandingOf(this.settings),
      source_addresses: this.settings.sourceAddresses,
      adding: await this.offers.adding(caller),
      rules: rulesOf(profile),
    };
  }

  @Get('endpoints/:id')
  @Access('member')
  @Operation('Portal_endpoint', "The page's rules for one endpoint; may change in any release")
  @Answers(200, EndpointOffer)
  endpoint(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<EndpointOffer> {
    return this.offers.endpoint(caller, id);
  }
}
