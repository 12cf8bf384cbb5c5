import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { findRepeatedName, measure } from '@hookjet/payload';
import { visit } from 'jsonc-parser';
import { Failure } from '../failure';

const CHUNK_BYTES = 1024 * 1024;
/** Far more than the API takes, and little enough to recurse into. */
const MAX_DEPTH = 256;

/** The chunks of a file, or of standard input for `-`. */
export async function* readChunks(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw new Failure(`${file} cannot be read: ${(error as Error).message}`);
  }
}

/** Less any byte-order mark. Throws a Failure that completes the sentence "it ...". */
export function decodeText(bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Failure('is not UTF-8 text: save it as UTF-8');
  }
}

/** Throws likewise, with the line of the fault. */
export function parseJson(bytes: Buffer, firstLine = 1): unknown {
  const text = decodeText(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around some faults, and a file may hold secrets.
    const cause = (error as Error).message.replace(/, (\.\.\.)?".*|( in JSON)? at position.*/s, '');
    const before = linesBeforeFault(text);
    const place = before === undefined ? '' : ` at line ${firstLine + before}`;
    throw new Failure(`is not valid JSON: ${cause}${place}`);
  }
}

/** `JSON.parse` gives no position for an unexpected token. */
function linesBeforeFault(text: string): number | undefined {
  const lines: number[] = [];
  try {
    visit(
      text,
      { onError: (_code, _at, _length, line) => lines.push(line) },
      { disallowComments: true },
    );
  } catch {
    // It recurses, so it cannot follow every depth.
  }
  return lines[0];
}

export async function readJsonFile(file: string): Promise<{ bytes: Buffer; value: unknown }> {
  const bytes = await buffer(readChunks(file));
  try {
    const value = parseJson(bytes);
    if (measure(bytes).depth > MAX_DEPTH) throw new Failure(`is over ${MAX_DEPTH} levels deep`);
    const repeated = findRepeatedName(bytes);
    if (repeated) throw new Failure(`has ${repeated.join('.')} more than once`);
    return { bytes, value };
  } catch (error) {
    throw new Failure(`${file} ${(error as Error).message}`);
  }
}
