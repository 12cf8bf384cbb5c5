import { findCrowdedField, findRepeatedName, measure } from '@hookjet/payload';
import type { FastifyContextConfig } from 'fastify';
import { pathTo, Problem } from './problem';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Any customer can send many bodies at once, so each may cost only milliseconds. */
export const MAX_VALUES = 20_000;
/** Parsing this many holds the event loop for about a quarter of a second. */
const MAX_BULK_VALUES = 500_000;
/** What reads the body further on recurses into it. */
export const MAX_DEPTH = 64;

/** An empty body is no body. */
export function parseJsonBody(bytes: Buffer, { bulk }: FastifyContextConfig): unknown {
  const { values, depth } = measure(bytes);
  if (!bulk && values > MAX_VALUES) {
    const location = findCrowdedField(bytes, MAX_VALUES) ?? 'body';
    throw Problem.field(
      location,
      `has too many entries: a body may have ${MAX_VALUES} JSON values`,
    );
  }
  if (values > MAX_BULK_VALUES) {
    const detail = `The body is over the limit of ${MAX_BULK_VALUES} JSON values: send it in parts`;
    throw new Problem(413, 'PAYLOAD_TOO_LARGE', detail);
  }
  if (depth > MAX_DEPTH + 1) throw Problem.field('body', `is over ${MAX_DEPTH} levels deep`);
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new Problem(400, 'MALFORMED_JSON', 'The body is not valid UTF-8');
  }
  try {
    return text.trim() === '' ? undefined : JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around the fault, which may be a secret.
    const cause = (error as Error).message.replace(/,? ?(\.\.\.)?".*is not valid JSON$/s, '');
    throw new Problem(400, 'MALFORMED_JSON', `The body is not JSON: ${cause || 'it has no value'}`);
  }
}

/** The parser keeps the last of two, and says nothing. `bytes` must have passed `parseJsonBody`. */
export function refuseRepeatedFields(bytes: Buffer): void {
  const path = findRepeatedName(bytes);
  if (path) throw Problem.field(path.reduce(pathTo, ''), 'appears more than once');
}
