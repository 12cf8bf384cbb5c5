import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Settings } from '@hookjet/settings';
import { Log } from './log';
import { Metrics } from './metrics';
import type { ObservedThread } from './observed-thread';
import { Readiness } from './readiness';

interface Answer {
  status: number;
  type: string;
  body: string;
}

const json = (status: number, body: object): Answer => ({
  status,
  type: 'application/json',
  body: JSON.stringify(body),
});

/**
 * Probes and metrics, on a port of their own so that they are never public. Whoever runs the app
 * opens this first and closes it last, so it answers during both start-up and the drain.
 */
@Injectable()
export class OpsServer {
  private readonly server = createServer((request, response) => {
    void this.serve(request, response);
  });
  private others: readonly ObservedThread[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly metrics: Metrics,
    private readonly readiness: Readiness,
    private readonly log: Log,
  ) {}

  async listen(others: readonly ObservedThread[] = []): Promise<void> {
    this.others = others;
    await once(this.server.listen(this.settings.opsPort, this.settings.host), 'listening');
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { status, type, body } = await this.answer(request.url ?? '').catch((err: unknown) => {
      this.log.error({ err }, 'Metrics could not be collected');
      return json(500, { status: 'failed' });
    });
    response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
  }

  private async answer(target: string): Promise<Answer> {
    const [path, query] = target.split('?');
    switch (path) {
      case '/healthz':
        // A thread that is stuck holds up the answer, whichever it is.
        await Promise.all(this.others.map((other) => other.ping()));
        return json(200, { status: 'alive' });
      case '/readyz': {
        const missing = await this.readiness.missing(this.others);
        // A probe may excuse a check: an API without Postgres should still be sent events.
        const excused = new URLSearchParams(query).getAll('exclude');
        return missing.every((name) => excused.includes(name))
          ? json(200, { status: 'ready', not_ready: missing })
          : json(503, { status: 'not_ready', not_ready: missing });
      }
      case '/metrics': {
        const body = await this.metrics.text(this.others);
        return { status: 200, type: this.metrics.registry.contentType, body };
      }
      default:
        return json(404, { status: 'not_found', paths: ['/healthz', '/readyz', '/metrics'] });
    }
  }
}
