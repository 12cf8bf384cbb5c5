import { type Document, LineCounter, parseAllDocuments, type Scalar, visit } from 'yaml';
import { Failure } from '../failure';
import { numberFrom } from './exact-json';

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** Every workspace may use one anchor. Anchors that multiply each other pass this at once. */
const MAX_ALIASES = 200_000;

/** What YAML alone reads as a number, such as 007 or 0x1F, is an id far more often. It stays text. */
function keepAsWritten(_place: unknown, scalar: Scalar): void {
  const { value, source = '' } = scalar;
  if (typeof value === 'number')
    scalar.value = JSON_NUMBER.test(source) ? numberFrom(source) : source;
}

function valueOf(document: Document, lines: LineCounter): unknown {
  const [fault] = [...document.errors, ...document.warnings];
  if (fault)
    throw new Failure(
      `is not valid YAML: ${fault.message} at line ${lines.linePos(fault.pos[0]).line}`,
    );
  visit(document, { Scalar: keepAsWritten });
  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    throw new Failure(`is not valid YAML: ${(error as Error).message}`);
  }
}

/** Each of its documents that is not empty. Throws a Failure that completes the sentence "it ...". */
export function parseYaml(text: string): unknown[] {
  const lineCounter = new LineCounter();
  const options = { merge: true, stringKeys: true, resolveKnownTags: false, prettyErrors: false };
  // YAML ends a line at a lone CR too, which the parser does not.
  return parseAllDocuments(text.replace(/\r\n?/g, '\n'), { ...options, lineCounter })
    .map((document) => valueOf(document, lineCounter))
    .filter((value) => value !== null);
}
