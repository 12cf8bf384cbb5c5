import { hash } from 'node:crypto';
import {
  applyDecorators,
  createParamDecorator,
  type ExecutionContext,
  SetMetadata,
} from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Problem } from './problem';

export const TAKES_IF_MATCH = 'hookjet:if-match';

/** The `ETag` of whatever has this state. */
const tagOf = (state: unknown): string =>
  hash('sha256', JSON.stringify(state), 'base64url').slice(0, 22);

/** A request's side of `If-Match`, and its answer's `ETag`. */
export class Version {
  constructor(private readonly reply: FastifyReply) {}

  /** Call it inside the change, so that of two requests with one tag only the first succeeds. */
  require(state: unknown): void {
    const header = this.reply.request.headers['if-match'];
    if (header === undefined) return;
    // A proxy that compresses marks a tag as weak, and a shell eats its quotes.
    const tags = header.split(',').map((tag) => tag.trim().replace(/^(W\/)?"|"$/g, ''));
    if (state !== undefined && (tags.includes('*') || tags.includes(tagOf(state)))) return;
    const detail =
      state === undefined
        ? 'If-Match names a version, but there is nothing here'
        : 'It has changed since the version in If-Match: read it again, then repeat the change';
    throw new Problem(412, 'PRECONDITION_FAILED', detail);
  }

  announce(state: unknown): void {
    void this.reply.header('etag', `"${tagOf(state)}"`);
  }
}

export const CurrentVersion = createParamDecorator(
  (_data: unknown, context: ExecutionContext) =>
    new Version(context.switchToHttp().getResponse<FastifyReply>()),
);

/** For a route that calls `Version.require`. Any other that changes something refuses the header. */
export const TakesIfMatch = (): MethodDecorator =>
  applyDecorators(
    SetMetadata(TAKES_IF_MATCH, true),
    ApiHeader({
      name: 'If-Match',
      required: false,
      description: 'The `ETag` of an earlier answer. If it has changed since, the answer is 412',
    }),
  );
