import { Problem } from './problem';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** An empty body is no body. */
export function parseJsonBody(bytes: Buffer): unknown {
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
