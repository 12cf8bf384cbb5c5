import { isUtf8 } from 'node:buffer';
import type { Fault } from '@hookjet/profiles';
import type { EventDraft, EventLimits } from '../draft';
import { invalid, Refusal } from '../refusal';
import { ATTRIBUTES, draftOfCloudEvent, faultOfName } from './attributes';

const PREFIX = 'ce-';

/** As Node gives them: names in lower case, and one character for each byte of a value. */
type Headers = Readonly<Record<string, string | string[] | undefined>>;

/**
 * By the HTTP binding: unquoted, and then percent-decoded. Some SDKs encode nothing, so a `%` that
 * begins no escape stands for itself, and bytes that are not UTF-8 are Latin-1.
 */
function decode(header: string): string | undefined {
  const bytes = Buffer.from(header, 'latin1');
  const text = isUtf8(bytes) ? bytes.toString() : header;
  const unquoted = /^"((?:[^"\\]|\\.)*)"$/s.exec(text)?.[1]?.replace(/\\(.)/gs, '$1') ?? text;
  try {
    return unquoted.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  } catch {
    return undefined;
  }
}

/** Binary mode: the attributes are `ce-` headers, and the body is the data. */
export function readBinaryEvent(
  headers: Headers,
  body: Buffer,
  limits: EventLimits,
): EventDraft | Refusal {
  const attributes: Record<string, string | undefined> = {};
  const faults: Fault[] = [];
  let size = body.length;
  for (const [header, value] of Object.entries(headers)) {
    if (!header.startsWith(PREFIX) || value === undefined) continue;
    const name = header.slice(PREFIX.length);
    const fault = faultOfName(name);
    if (fault) faults.push(fault);
    if (!ATTRIBUTES.has(name)) continue;
    const text = value.toString();
    size += name.length + text.length;
    attributes[name] = decode(text);
    if (attributes[name] === undefined) {
      faults.push({ location: name, message: 'has percent-encoded bytes that are not UTF-8' });
    }
  }
  attributes.datacontenttype = headers['content-type']?.toString() ?? attributes.datacontenttype;
  const data = body.length > 0 ? body : undefined;
  const reading =
    faults.length > 0 ? invalid(faults) : draftOfCloudEvent({ attributes, data, size }, limits);
  const { workspace, type, id, subject: reference } = attributes;
  return reading instanceof Refusal ? reading.naming({ workspace, type, id, reference }) : reading;
}
