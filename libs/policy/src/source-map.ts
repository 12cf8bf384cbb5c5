import { randomUUID } from 'node:crypto';
import { bytesAt, invalid, type JsonDocument, type Refusal } from '@hookjet/payload';
import {
  compile,
  isRegistered,
  type JSONValue,
  TreeInterpreter,
} from '@jmespath-community/jmespath';
import { replaceInexactNumbers } from './filter-data';
import { childrenOf, type Node, startOf } from './filter-syntax';

/** For each field of an event, the JMESPath that finds it in a message. */
export type SourceMap = Readonly<Record<string, string | undefined>>;

export interface MappedMessage {
  readonly subject: string;
  /** By their lower-case names. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: JsonDocument;
}

/** Gives the event's JSON, which has yet to be checked. */
export type EventMaker = (message: MappedMessage) => Buffer | Refusal;

const ROOTS = ['subject', 'headers', 'body'];
/** The nodes whose every part starts from the message. */
const COMBINING = ['OrExpression', 'AndExpression', 'Function', 'MultiSelectList', 'Ternary'];

/** A number that a float would change goes through JMESPath as text, with this before it. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([-+.\\deE]+)"|${MARK}`, 'g');

const written = (value: unknown): string => JSON.stringify(value).replace(MARKED, '$1');

/** Other systems number their workspaces, users and orders. */
function asText(value: unknown): unknown {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' ? value.replaceAll(MARK, '') : value;
}

function asRecipient(value: unknown): unknown {
  if (typeof value !== 'object') return { user_id: asText(value) };
  return value && 'user_id' in value ? { ...value, user_id: asText(value.user_id) } : value;
}

function pathTo(sought: object, within: unknown): (string | number)[] | undefined {
  if (within === sought) return [];
  if (typeof within !== 'object' || within === null) return undefined;
  for (const [name, member] of Object.entries(within)) {
    const rest = pathTo(sought, member);
    if (rest) return [Array.isArray(within) ? Number(name) : name, ...rest];
  }
  return undefined;
}

/** An object that is taken whole from the body keeps its bytes. */
function bytesOf(field: string, value: unknown, body: JsonDocument): Buffer {
  if (field === 'recipients') return Buffer.from(written([value].flat().map(asRecipient)));
  if (!field.endsWith('data')) return Buffer.from(written(asText(value)));
  const path = typeof value === 'object' && pathTo(value as object, body.value);
  return path ? bytesAt(body, path) : Buffer.from(written(value));
}

function withExactNumbers(body: JsonDocument): JsonDocument {
  const text = body.bytes.toString();
  const marked = replaceInexactNumbers(text, (number) => `"${MARK}${number}"`);
  return marked === text ? body : { ...body, value: JSON.parse(marked) };
}

const inAnyCase = (headers: MappedMessage['headers']): object =>
  new Proxy(headers, { get: (target, name) => target[String(name).toLowerCase()] });

export function compileMap(map: SourceMap): EventMaker {
  const fields = Object.entries({ ...map, data: map.data ?? 'body' }).flatMap(([field, text]) =>
    text ? [{ field, node: compile(text) }] : [],
  );
  return (message) => {
    const body = withExactNumbers(message.body);
    const [subject, headers] = [message.subject.split('.'), inAnyCase(message.headers)];
    const root = { subject, headers, body: body.value } as JSONValue;
    const parts: Buffer[] = [];
    for (const { field, node } of fields) {
      let value: unknown;
      try {
        value = TreeInterpreter.search(node, root);
      } catch (error) {
        return invalid([{ location: `map.${field}`, message: (error as Error).message }]);
      }
      const name = Buffer.from(`${parts.length > 0 ? ',' : '{'}"${field}":`);
      parts.push(name, value === null ? Buffer.from('null') : bytesOf(field, value, body));
    }
    return Buffer.concat([...parts, Buffer.from('}')]);
  };
}

function strayName(node: Node): string | undefined {
  const start = startOf(node);
  if (start.type === 'Field') return ROOTS.includes(start.name) ? undefined : start.name;
  if (!COMBINING.includes(start.type)) return undefined;
  return childrenOf(start).map(strayName).find(Boolean);
}

function unknownFunction(node: Node): string | undefined {
  if (node.type === 'Function' && !isRegistered(node.name)) return node.name;
  return childrenOf(node).map(unknownFunction).find(Boolean);
}

/** Why the text cannot be part of a map, if it cannot. */
export function checkMapExpression(text: string): string | undefined {
  const fixed = "Put fixed text in single quotes: 'order.paid'";
  let node: Node;
  try {
    node = compile(text);
  } catch (error) {
    return `is not valid JMESPath (${(error as Error).message}). ${fixed}`;
  }
  const [stray, unknown] = [strayName(node), unknownFunction(node)];
  if (stray) return `reads "${stray}", but a message has only ${ROOTS.join(', ')}. ${fixed}`;
  return unknown && `calls ${unknown}(), which JMESPath does not have`;
}
