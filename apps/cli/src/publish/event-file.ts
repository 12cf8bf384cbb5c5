import { Splitter, type Entry } from './splitter';

/** Enough for two events of the usual largest size. */
const HEAD_BYTES = 4 * 1024 * 1024;
/** The body of POST /v1/events/batch, up to its list. */
const BATCH_START = /^\s*\{\s*"events"\s*:\s*(?=\[)/;

type Layout = 'lines' | 'brackets' | 'batch';

function isEvent(line: string): boolean {
  try {
    return 'workspace' in JSON.parse(line);
  } catch {
    return false;
  }
}

/** Undefined while it is too early to say. */
function layoutOf(head: string, isComplete: boolean): Layout | undefined {
  if (BATCH_START.test(head)) return 'batch';
  if (/^\s*\[/.test(head)) return 'brackets';
  const lines = head.trimStart().split(/[\r\n]+/, 3);
  if (!isComplete) lines.pop();
  // The second line counts too, since the first may be the broken one.
  if (lines.slice(0, 2).some(isEvent)) return 'lines';
  return isComplete || lines.length >= 2 ? 'brackets' : undefined;
}

function* begin(head: Buffer, layout: Layout): Generator<Entry[], Splitter> {
  const splitter = new Splitter(layout === 'lines', layout === 'batch' ? 1 : 0);
  // Blanking the wrapper's start keeps its line breaks, and so the line numbers.
  const listStart = layout === 'batch' ? head.indexOf('[') : 0;
  const blank = head.toString('latin1', 0, listStart).replace(/[^\r\n]/g, ' ');
  yield splitter.push(Buffer.concat([Buffer.from(blank), head.subarray(listStart)]));
  return splitter;
}

/**
 * The events of a file, a chunk's worth at a time: JSON Lines, an array, one object or several,
 * or `{"events": [...]}`. Their bytes are never changed.
 */
export async function* readEntries(chunks: AsyncIterable<Buffer>): AsyncGenerator<Entry[]> {
  let head = Buffer.alloc(0);
  let splitter: Splitter | undefined;
  for await (const chunk of chunks) {
    if (splitter) {
      yield splitter.push(chunk);
      continue;
    }
    head = Buffer.concat([head, chunk]);
    const layout = layoutOf(head.toString(), head.length > HEAD_BYTES);
    if (layout) splitter = yield* begin(head, layout);
  }
  splitter ??= yield* begin(head, layoutOf(head.toString(), true) ?? 'brackets');
  yield splitter.end();
}
