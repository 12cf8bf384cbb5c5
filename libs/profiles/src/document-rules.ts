import type { ResolvedDocument } from './document';
import { millisecondsOf } from './duration';
import { CompiledEnvelope, DATA, ENVELOPE_VALUES, layoutFor, SPREAD } from './envelope';
import { walk } from './json';
import { type Fault, REQUEST_VALUES } from './profile';
import { parseTemplate } from './template';
import { TEST_EVENT_VALUES } from './test-event';

type Faults = Generator<Fault>;

const fault = (location: string, message: string): Fault => ({ location, message });

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,128}$/;

/** These steer the connection or say how the body is framed, which is the HTTP client's job. */
const TRANSPORT_HEADER =
  /^(host|connection|keep-alive|content-(length|encoding)|transfer-encoding|te|trailer|upgrade|expect|proxy-.*|__proto__)$/i;

function* placeholderFaults(location: string, text: string, known: readonly string[]): Faults {
  for (const name of parseTemplate(text).names) {
    if (known.includes(name)) continue;
    yield fault(
      location,
      `cannot use {${name}}; it can use ${known.map((each) => `{${each}}`).join(', ')}`,
    );
  }
}

function* envelopeFaults(document: ResolvedDocument): Faults {
  for (const field of ['envelope', 'workspace_envelope'] as const) {
    for (const { path, value } of walk(document[field], [field])) {
      if (value === DATA || value === null) continue;
      const location = path.join('.');
      if (path.at(-1) === SPREAD) yield fault(location, `must be "${DATA}" or null`);
      else if (typeof value === 'string') {
        yield* placeholderFaults(location, value, Object.keys(ENVELOPE_VALUES));
      }
    }
  }
  for (const [scope, field] of [
    ['user', 'envelope'],
    ['workspace', 'workspace_envelope'],
  ] as const) {
    const places = [...walk(layoutFor(document, scope))].filter(({ value }) => value === DATA);
    if (places.length === 1) continue;
    const found = places.map(({ path }) => JSON.stringify(path.join('.'))).join(' and ');
    const advice = found && `, not at ${found}; null drops an inherited member`;
    yield fault(field, `must hold "${DATA}" exactly once${advice}`);
    return;
  }
}

function* headerFaults({ headers }: ResolvedDocument): Faults {
  const sent = Object.entries(headers).filter((each): each is [string, string] => each[1] !== null);
  for (const [name, value] of sent) {
    const location = `headers.${name}`;
    if (!HEADER_NAME.test(name)) yield fault(location, 'is not a valid header name');
    if (TRANSPORT_HEADER.test(name))
      yield fault(location, 'is set by the HTTP client, not by a profile');
    yield* placeholderFaults(location, value, [...REQUEST_VALUES, 'signature', 'signatures']);
  }
  if (!sent.some(([, value]) => /\{signatures?\}/.test(value))) {
    yield fault('headers', 'must have one that carries {signature} or {signatures}');
  }
}

function* signatureFaults({ signature, secret }: ResolvedDocument): Faults {
  yield* placeholderFaults('signature.content', signature.content, [...REQUEST_VALUES, 'body']);
  if (signature.content.split('{body}').length !== 2) {
    yield fault('signature.content', 'must hold {body} exactly once');
  }
  if (signature.key === 'base64' && secret.length % 4 !== 0) {
    yield fault('secret.length', 'must be a multiple of 4 while signature.key is "base64"');
  }
}

function* retryFaults({ retry }: ResolvedDocument): Faults {
  const last = retry.delays.at(-1);
  if (retry.repeat_last && last !== undefined && millisecondsOf(last) === 0) {
    yield fault(`retry.delays.${retry.delays.length - 1}`, 'must be above zero, since it repeats');
  }
}

function* catalogFaults({ event_types: types, test_event: test }: ResolvedDocument): Faults {
  const names = new Set<string>();
  for (const [index, { name, collapse_by, collapse_window }] of (types ?? []).entries()) {
    const here = `event_types.${index}`;
    if (names.has(name)) yield fault(`${here}.name`, 'is in the catalog twice');
    if (name === test.type)
      yield fault(`${here}.name`, 'is test_event.type, which cannot be subscribed to');
    if (collapse_by && !collapse_window)
      yield fault(`${here}.collapse_by`, 'needs a collapse_window');
    names.add(name);
  }
}

function* testEventFaults(document: ResolvedDocument): Faults {
  const { data } = document.test_event;
  for (const { path, value } of walk(data, ['test_event', 'data'])) {
    if (typeof value === 'string')
      yield* placeholderFaults(path.join('.'), value, TEST_EVENT_VALUES);
  }
  const taken = (['workspace', 'user'] as const).flatMap(
    (scope) => new CompiledEnvelope(layoutFor(document, scope), scope).reservedNames,
  );
  for (const name of Object.keys(data)) {
    if (taken.includes(name))
      yield fault(`test_event.data.${name}`, 'is a name that the flat envelope takes');
  }
}

/** What a schema cannot say: placeholders, and fields that must agree with each other. */
export function checkRules(document: ResolvedDocument): Fault[] {
  return [
    envelopeFaults,
    headerFaults,
    signatureFaults,
    retryFaults,
    catalogFaults,
    testEventFaults,
  ].flatMap((rule) => [...rule(document)]);
}
