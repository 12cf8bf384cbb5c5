import fastifyStatic from '@fastify/static';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Settings } from '@hookjet/settings';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { AccessControl } from '../access';
import { Problem, sendProblem } from '../http';

/** Nothing runs or loads but the portal's own files and the logo. */
function contentPolicy(
  { portalLogoUrl, portalOrigins }: Pick<Settings, 'portalLogoUrl' | 'portalOrigins'>,
  nonce: string,
): string {
  const logoOrigin = portalLogoUrl ? [new URL(portalLogoUrl).origin] : [];
  const directives = {
    'default-src': ["'none'"],
    'script-src': ["'self'"],
    // The component library writes its theme into style elements.
    'style-src': ["'self'", `'nonce-${nonce}'`],
    'img-src': ["'self'", 'data:', ...logoOrigin],
    'connect-src': ["'self'"],
    'base-uri': ["'none'"],
    'form-action': ["'none'"],
    'frame-ancestors': portalOrigins.length > 0 ? portalOrigins : ["'none'"],
  };
  return Object.entries(directives)
    .map(([name, sources]) => [name, ...sources].join(' '))
    .join('; ');
}

/** dist/portal, seen from this file's place in dist. */
const BUILT = join(__dirname, '../../../../portal');
const PAGE_FILE = join(BUILT, 'index.html');
/** As in the portal's Vite configuration. */
const NONCE_PLACEHOLDER = 'PORTAL_NONCE';

/** Serves the built portal under /portal. */
@Injectable()
export class PortalPage implements OnModuleInit {
  private readonly page = existsSync(PAGE_FILE) ? readFileSync(PAGE_FILE, 'utf8') : undefined;

  constructor(
    private readonly settings: Settings,
    private readonly access: AccessControl,
    private readonly host: HttpAdapterHost<FastifyAdapter>,
  ) {}

  onModuleInit(): void {
    this.host.httpAdapter.getInstance<FastifyInstance>().register(async (scope) => {
      scope.addHook('onRequest', (_request, reply, done) => {
        void reply.header('x-content-type-options', 'nosniff');
        done();
      });
      scope.get('/portal/', { config: { access: { callers: 'anyone' } } }, (request, reply) =>
        this.sendPage(request, reply),
      );
      if (this.page === undefined) return;
      this.access.letAnyoneRead('/portal/assets');
      // Each asset has its content's hash in its name.
      await scope.register(fastifyStatic, {
        root: join(BUILT, 'assets'),
        prefix: '/portal/assets/',
        wildcard: false,
        index: false,
        decorateReply: false,
        immutable: true,
        maxAge: '365d',
      });
    });
  }

  private sendPage(request: FastifyRequest, reply: FastifyReply): void {
    if (this.page === undefined) {
      const detail = 'The portal is not built: run `npm run build`';
      return sendProblem(reply, new Problem(404, 'PORTAL_NOT_BUILT', detail));
    }
    // The page's addresses are relative, to work behind any path prefix, so it needs its slash.
    if (!/^[^?]*\/(\?|$)/.test(request.url)) return void reply.redirect('portal/');
    const nonce = randomBytes(16).toString('base64');
    void reply
      .type('text/html; charset=utf-8')
      .header('content-security-policy', contentPolicy(this.settings, nonce))
      .header('referrer-policy', 'no-referrer')
      .header('cache-control', 'no-store')
      .send(this.page.replaceAll(NONCE_PLACEHOLDER, nonce));
  }
}
