import { parseDuration } from '@hookjet/profiles';
import { Settings } from '@hookjet/settings';
import { Body, Controller, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Access, type Caller, CurrentCaller } from '../access';
import { Answers, Flag, Id, Operation, Problem, Text, Time } from '../http';
import { PortalLinks } from './portal-links';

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
@Access('operator')
export class PortalLinksController {
  constructor(
    private readonly links: PortalLinks,
    private readonly settings: Settings,
  ) {}

  @Post()
  @Operation('PortalLinks_create', 'Make a short-lived link to the portal')
  @Answers(201, PortalLinkView)
  async create(
    @CurrentCaller() caller: Caller,
    @Body() { user_id, expires_in, read_only: readOnly = false }: PortalLinkInput,
    @Req() request: FastifyRequest,
  ): Promise<PortalLinkView> {
    const lifetime =
      expires_in === undefined ? this.settings.portalLinkTtl : lifetimeOf(expires_in);
    const expiresAt = new Date(Date.now() + lifetime);
    const workspaceUid = caller.workspace.uid;
    const token = await this.links.issue({ workspaceUid, userId: user_id, readOnly, expiresAt });
    // Only the operator gets here, so the host that it called can be trusted.
    const base = this.settings.publicUrl ?? `${request.protocol}://${request.host}`;
    return { url: `${base}/portal/#token=${token}`, expires_at: expiresAt };
  }
}
