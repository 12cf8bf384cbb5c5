import { invalid, readEvent } from '@hookjet/payload';
import { Injectable } from '@nestjs/common';
import type { Call } from '../call';
import type { Forwarded } from '../forwarding/forwarded';
import { Forwarder } from '../forwarding/forwarder';
import { IngestService } from '../ingest.service';
import { isRefused, type Refused, type Result, retryAfterOf } from '../result';
import { readOutboxRows } from './outbox-rows';

/** For a refusal that there is no room to keep, or no database. */
const UNKEPT_WAIT_SECONDS = 5;

const NO_KEY_FOR_ROWS = invalid([
  { location: 'Idempotency-Key', message: 'is not for this route: each row has a key' },
]);

function answerFor({ result, isKept: kept, holdsUp: workspace }: Forwarded): object {
  if (!isRefused(result)) return result as Result;
  const retry_after = kept ? undefined : retryAfterOf(result) || UNKEPT_WAIT_SECONDS;
  return { error: { code: result.code, detail: result.detail, retry_after }, kept, workspace };
}

/** What `hookjet relay` calls. It deletes a row once that has a receipt, or is kept as a refusal. */
@Injectable()
export class OutboxRoute {
  constructor(
    private readonly ingest: IngestService,
    private readonly forwarder: Forwarder,
  ) {}

  async publish(request: Call, body: Buffer): Promise<{ results: object[] } | Refused> {
    const call: Call = { ...request, transport: 'outbox' };
    const { limits } = this.ingest;
    const rows = request.keyHash ? NO_KEY_FOR_ROWS : readOutboxRows(body, limits);
    if (isRefused(rows)) return this.ingest.refuse(call, rows);
    const forwarded = await this.forwarder.forward({
      call,
      messages: rows,
      read: (row) => readEvent(row.body, limits),
    });
    return { results: forwarded.map(answerFor) };
  }
}
