import { Settings } from '@hookjet/settings';
import { type Role, ROLES } from '@hookjet/storage';
import { Controller, Delete, Get, Post, Req, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  Access,
  AccessControl,
  ConsoleSessions,
  CurrentOperator,
  may,
  type Operator,
  RIGHTS,
  SESSION_COOKIE,
} from '../access';
import { Answers, Choice, Nested, Operation, Problem, Text, TextList, Time } from '../http';
import { publicUrlOf } from '../portal';

class ConsoleKey {
  @Text() id!: string;
  @Text() name!: string;
}

class ConsoleSessionView {
  @Nested(ConsoleKey, { nullable: true, description: 'Null for the root key' })
  key!: ConsoleKey | null;
  @Choice(ROLES) role!: Role;
  @TextList() rights!: string[];
  @TextList({ description: 'Those that the role may call' }) routes!: string[];
  @Time({ nullable: true, description: 'Null if the request came with a key' })
  expires_at!: Date | null;
}

class SignInLinkView {
  @Text({ description: 'Holds a token: treat it as a password' }) url!: string;
  @Time() expires_at!: Date;
}

/** Every role has `read_accounts`. */
const ANY_ROLE = { needs: 'read_accounts' } as const;

@ApiTags('Console page (internal)')
@Access('operator', ANY_ROLE)
@Controller('v1/console')
export class SignInController {
  constructor(
    private readonly settings: Settings,
    private readonly sessions: ConsoleSessions,
    private readonly access: AccessControl,
  ) {}

  @Post('session')
  @Access('operator', { ...ANY_ROLE, signsIn: true })
  @Operation('Console_signIn', 'Exchange a key or a link for a cookie; may change in any release')
  @Answers(201, ConsoleSessionView)
  async signIn(
    @CurrentOperator() operator: Operator,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ConsoleSessionView> {
    this.requireOn();
    const { origin = null } = request.headers;
    const { token, expiresAt } = await this.sessions.begin(operator.keyHash, origin);
    this.setCookie(request, reply, token, this.settings.consoleSessionTtl);
    return this.viewOf(operator, expiresAt);
  }

  @Get('session')
  @Operation('Console_session', 'Who is signed in, and what they may do; may change in any release')
  @Answers(200, ConsoleSessionView)
  session(@CurrentOperator() operator: Operator): ConsoleSessionView {
    this.requireOn();
    return this.viewOf(operator, operator.session?.expiresAt ?? null);
  }

  @Delete('session')
  @Operation('Console_signOut', "End the cookie's session; may change in any release")
  @Answers(204)
  async signOut(
    @CurrentOperator() { session }: Operator,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    this.requireOn();
    if (session) await this.sessions.end(session);
    this.setCookie(request, reply, '', 0);
  }

  @Post('sign-in-links')
  @Operation('Console_createLink', 'Make a link that signs in once, as this key, within 15 minutes')
  @Answers(201, SignInLinkView)
  async createLink(
    @CurrentOperator() { keyHash, session }: Operator,
    @Req() request: FastifyRequest,
  ): Promise<SignInLinkView> {
    this.requireOn();
    // A session could otherwise renew itself for ever.
    if (session) throw new Problem(403, 'OPERATOR_REQUIRED', 'This needs the key itself');
    const { token, expiresAt } = await this.sessions.issueLink(keyHash);
    const url = `${publicUrlOf(this.settings, request)}/console/#sign-in=${token}`;
    return { url, expires_at: expiresAt };
  }

  private requireOn(): void {
    if (this.settings.console === 'on') return;
    throw new Problem(404, 'CONSOLE_OFF', 'The console is turned off by HOOKJET_CONSOLE');
  }

  /** The page's origin says whether it came by HTTPS, which a proxy may have ended. */
  private setCookie(
    { headers }: FastifyRequest,
    reply: FastifyReply,
    value: string,
    lifeMs: number,
  ): void {
    const secure = (headers.origin ?? this.settings.publicUrl)?.startsWith('https:');
    const options = { httpOnly: true, sameSite: 'strict', secure, path: '/' } as const;
    const maxAge = Math.ceil(lifeMs / 1000);
    void reply.header('set-cookie', serialize(SESSION_COOKIE, value, { ...options, maxAge }));
  }

  private viewOf(operator: Operator, expiresAt: Date | null): ConsoleSessionView {
    const { key, role } = operator;
    return {
      key: key ? { id: key.id, name: key.name } : null,
      role,
      rights: RIGHTS.filter((right) => may(operator, right)),
      routes: this.access.routesFor(role),
      expires_at: expiresAt,
    };
  }
}
