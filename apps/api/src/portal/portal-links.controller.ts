import { parseDuration } from '@hookjet/profiles';
import { Settings } from '@hookjet/settings';
import { audit, Database } from '@hookjet/storage';
import { Body, Controller, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import {
  Access,
  type Caller,
  CurrentCaller,
  CurrentOperator,
  may,
  type Operator,
  requireRight,
} from '../access';
import { Answers, Flag, Id, Operation, Problem, Text, Time } from '../http';
import { PortalLinks } from './portal-links';
import { publicUrlOf } from './public-url';

const SHORTEST_MS = 1000;
const LONGEST_MS = 30 * 24 * 60 * 60 * 1000;

class PortalLinkInput {
  @Id({ description: 'The link acts as this user' }) user_id!: string;
  @Text({ optional: true, description: 'From 1s to 30d', example: '15m' }) expires_in?: string;

  @Flag({ optional: true, description: 'It may read, but no secret. By default, false' })
  read_only?: boolean;
}

class PortalLinkView {
  @Text({ description: 'Holds a token: treat it as a password' }) url!: string;
  @Time() expires_at!: Date;
}

function lifetimeOf(text: string): number {
  const lifetime = parseDuration(text) ?? 0;
  if (lifetime >= SHORTEST_MS && lifetime <= LONGEST_MS) return lifetime;
  throw Problem.field('expires_in', 'must be a duration from 1s to 30d, such as "15m"');
}

@ApiTags('Portal')
@Controller('v1/workspaces/:ws/portal-links')
@Access('operator', { needs: 'open_portal' })
export class PortalLinksController {
  constructor(
    private readonly links: PortalLinks,
    private readonly settings: Settings,
    private readonly database: Database,
  ) {}

  @Post()
  @Operation('PortalLinks_create', 'Make a short-lived link to the portal')
  @Answers(201, PortalLinkView)
  async create(
    @CurrentCaller() caller: Caller,
    @CurrentOperator() { session }: Operator,
    @Body() { user_id, expires_in, read_only: readOnly = false }: PortalLinkInput,
    @Req() request: FastifyRequest,
  ): Promise<PortalLinkView> {
    if (!readOnly) requireRight(caller, 'provision', 'A link without "read_only": true');
    const lifetime =
      expires_in === undefined ? this.settings.portalLinkTtl : lifetimeOf(expires_in);
    const expiresAt = new Date(Date.now() + lifetime);
    const workspaceUid = caller.workspace.uid;
    const link = { workspaceUid, userId: user_id, readOnly, expiresAt };
    const token = await this.links.issue(link, caller.operatorKeyId);
    // A product makes a link at each visit of its customer's, but these are for the provider's people.
    if (session || !may(caller, 'provision')) {
      const em = this.database.fork();
      audit(em, workspaceUid, caller, 'user.portal_opened', user_id, { read_only: readOnly });
      await em.flush();
    }
    return {
      url: `${publicUrlOf(this.settings, request)}/portal/#token=${token}`,
      expires_at: expiresAt,
    };
  }
}
