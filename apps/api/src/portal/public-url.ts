import type { Settings } from '@hookjet/settings';
import type { FastifyRequest } from 'fastify';

/** Where a link should lead. Only for the operator's requests, whose `Host` can be trusted. */
export const publicUrlOf = ({ publicUrl }: Settings, { protocol, host }: FastifyRequest): string =>
  publicUrl ?? `${protocol}://${host}`;
