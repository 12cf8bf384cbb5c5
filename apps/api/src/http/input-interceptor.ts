import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import { ROUTE_ARGS_METADATA } from '@nestjs/common/constants';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum';
import type { FastifyReply } from 'fastify';
import type { Observable } from 'rxjs';
import { TAKES_IF_MATCH } from './if-match';
import { parseJsonBody, refuseRepeatedFields } from './json-body';
import { Problem } from './problem';
import { readBody, type Unread } from './read-body';
import { type Taken, untakenInput } from './untaken-input';
import { Uploads } from './uploads';

/** A provider's routes follow its contract, which may have them ignore what they do not know. */
export const isOwnRoute = ({ request }: FastifyReply): boolean =>
  request.routeOptions.url?.startsWith('/v1/') ?? false;

/** Goes by the handler's own parameters, so that a new route is strict without saying so. */
function takenBy(context: ExecutionContext): Taken {
  const handler = context.getHandler();
  const parameters: unknown = Reflect.getMetadata(
    ROUTE_ARGS_METADATA,
    context.getClass(),
    handler.name,
  );
  const has = (kind: RouteParamtypes): boolean =>
    Object.keys(parameters ?? {}).some((key) => key.startsWith(`${kind}:`));
  return {
    query: has(RouteParamtypes.QUERY),
    body: has(RouteParamtypes.BODY),
    ifMatch: Reflect.hasMetadata(TAKES_IF_MATCH, handler),
  };
}

function problemOf({ reason, detail }: Unread): Problem {
  if (reason === 'no room') return Problem.unavailable('TOO_MANY_UPLOADS', detail);
  return reason === 'too large'
    ? new Problem(413, 'PAYLOAD_TOO_LARGE', detail)
    : new Problem(400, 'MALFORMED_JSON', detail);
}

/**
 * Reads a management request's body, and refuses what its route does not take. It runs after the
 * access rule, so a stranger cannot make us buffer a body.
 */
@Injectable()
export class InputInterceptor implements NestInterceptor {
  /** Ingest has a cap of its own, so that customers' keys cannot keep events out. */
  constructor(private readonly uploads: Uploads) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    const { request } = reply;
    const bytes = await readBody(reply, request.routeOptions.bodyLimit, this.uploads);
    if (!Buffer.isBuffer(bytes)) throw problemOf(bytes);
    request.body = parseJsonBody(bytes, request.routeOptions.config);
    if (request.routeOptions.config.bulk) Object.assign(request, { rawBody: bytes });
    if (isOwnRoute(reply)) {
      const faults = untakenInput(request, takenBy(context));
      if (faults.length > 0) throw Problem.invalid(faults);
      refuseRepeatedFields(bytes);
    }
    return next.handle();
  }
}
