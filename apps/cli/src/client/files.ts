import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Failure } from '../failure';

const CHUNK_BYTES = 1024 * 1024;

/** The chunks of a file, or of standard input for `-`. */
export async function* readChunks(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw new Failure(`${file} cannot be read: ${(error as Error).message}`);
  }
}

/** Throws a Failure that completes the sentence "it ...", with the line of the fault. */
export function parseJson(bytes: Buffer, firstLine = 1): unknown {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Failure('is not UTF-8 text: save it as UTF-8');
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around some faults, and a file may hold secrets.
    const cause = (error as Error).message
      .replace(/, (\.\.\.)?".*/s, '')
      .replace(/(?: in JSON)? at position (\d+).*/, (_, position: string) => {
        const lines = text.slice(0, Number(position)).split('\n');
        return ` at line ${firstLine + lines.length - 1}`;
      });
    throw new Failure(`is not valid JSON: ${cause}`);
  }
}

export async function readJsonFile(file: string): Promise<{ bytes: Buffer; value: unknown }> {
  const bytes = await buffer(readChunks(file));
  try {
    return { bytes, value: parseJson(bytes) };
  } catch (error) {
    throw new Failure(`${file} ${(error as Error).message}`);
  }
}
