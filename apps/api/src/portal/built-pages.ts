import fastifyStatic from '@fastify/static';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Settings } from '@hookjet/settings';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { AccessControl } from '../access';
import { Problem, sendProblem } from '../http';

export interface BuiltPage {
  /** It is served under `/NAME/`. */
  readonly name: string;
  readonly file: string;
  /** Those that may frame it. */
  readonly frameOrigins?: readonly string[];
}

/** Nothing runs or loads but the page's own files and the logo. */
function contentPolicy(
  { frameOrigins = [] }: BuiltPage,
  logoUrl: string | undefined,
  nonce: string,
): string {
  const logoOrigin = logoUrl ? [new URL(logoUrl).origin] : [];
  const directives = {
    'default-src': ["'none'"],
    'script-src': ["'self'"],
    // The component library writes its theme into style elements.
    'style-src': ["'self'", `'nonce-${nonce}'`],
    'img-src': ["'self'", 'data:', ...logoOrigin],
    'connect-src': ["'self'"],
    'base-uri': ["'none'"],
    'form-action': ["'none'"],
    'frame-ancestors': frameOrigins.length > 0 ? frameOrigins : ["'none'"],
  };
  return Object.entries(directives)
    .map(([name, sources]) => [name, ...sources].join(' '))
    .join('; ');
}

/** dist/portal, seen from this file's place in dist. */
const BUILT = join(__dirname, '../../../../portal');
/** As in the portal's Vite configuration. */
const NONCE_PLACEHOLDER = 'PORTAL_NONCE';

/** Serves what is built from apps/portal. */
@Injectable()
export class BuiltPages {
  constructor(
    private readonly settings: Settings,
    private readonly access: AccessControl,
    private readonly host: HttpAdapterHost<FastifyAdapter>,
  ) {}

  serve(page: BuiltPage): void {
    const file = join(BUILT, page.file);
    const html = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
    const root = `/${page.name}/`;
    this.host.httpAdapter.getInstance<FastifyInstance>().register(async (scope) => {
      scope.addHook('onRequest', (_request, reply, done) => {
        void reply.header('x-content-type-options', 'nosniff');
        if (!page.frameOrigins?.length) void reply.header('x-frame-options', 'DENY');
        done();
      });
      scope.get(root, { config: { access: { callers: 'anyone' } } }, (request, reply) =>
        this.send(page, html, request, reply),
      );
      if (html === undefined) return;
      this.access.letAnyoneRead(`${root}assets`);
      // Each asset has its content's hash in its name.
      await scope.register(fastifyStatic, {
        root: join(BUILT, 'assets'),
        prefix: `${root}assets/`,
        wildcard: false,
        index: false,
        decorateReply: false,
        immutable: true,
        maxAge: '365d',
      });
    });
  }

  private send(
    page: BuiltPage,
    html: string | undefined,
    request: FastifyRequest,
    reply: FastifyReply,
  ): void {
    if (html === undefined) {
      const detail = `The ${page.name} is not built: run \`npm run build\``;
      return sendProblem(reply, new Problem(404, 'PORTAL_NOT_BUILT', detail));
    }
    // The page's addresses are relative, to work behind any path prefix, so it needs its slash.
    if (!/^[^?]*\/(\?|$)/.test(request.url)) return void reply.redirect(`${page.name}/`);
    const nonce = randomBytes(16).toString('base64');
    void reply
      .type('text/html; charset=utf-8')
      .header('content-security-policy', contentPolicy(page, this.settings.portalLogoUrl, nonce))
      .header('referrer-policy', 'no-referrer')
      .header('cache-control', 'no-store')
      .send(html.replaceAll(NONCE_PLACEHOLDER, nonce));
  }
}
