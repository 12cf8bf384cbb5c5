import { randomBytes } from 'node:crypto';
import {
  closeLater,
  type Hookjet,
  type Json,
  type Receiver,
  startHookjet,
  startReceiver,
  succeeded,
  until,
} from '../support';

let hookjet: Hookjet;
let collector: Receiver;

beforeAll(async () => {
  collector = await startReceiver({ reply: { body: '{}' } });
  closeLater(() => collector.close());
  hookjet = await startHookjet({
    HOOKJET_PARTITIONS: '1',
    HOOKJET_OTLP_ENDPOINT: collector.origin,
    // Longer than the test, so that only the flush at a stop can export anything.
    OTEL_BSP_SCHEDULE_DELAY: '600000',
  });
});

const exportedSpans = (): Json[] =>
  collector.requests
    .filter(({ target }) => target === '/v1/traces')
    .flatMap((request) => request.json().resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans)
    .flatMap(({ spans }) => spans);

const attribute = (span: Json, name: string) =>
  Object.values(span.attributes.find(({ key }) => key === name)?.value ?? {})[0];

/** Publishes an event whose first attempt fails, and waits for the second to succeed. */
async function deliver(traceparent: string) {
  const receiver = await startReceiver({ reply: [500, 200] });
  closeLater(() => receiver.close());
  const workspace = await hookjet.api.createWorkspace({
    profile: { retry: { delays: ['100ms'] } },
  });
  await workspace.createEndpoint({ url: `${receiver.url}?token=hunter2` });
  const headers = { traceparent };
  const { id } = await succeeded(hookjet.api.post('/v1/events', workspace.event(), { headers }));
  await workspace.waitForDelivery({ state: 'succeeded' });
  return { id, receiver };
}

async function publishCloudEvent(own: string, ofRequest: string) {
  const { id } = await hookjet.api.createWorkspace();
  const event = {
    specversion: '1.0',
    id,
    source: '/',
    type: 'a.b',
    workspace: id,
    traceparent: own,
  };
  const headers = { 'content-type': 'application/cloudevents+json', traceparent: ofRequest };
  await succeeded(hookjet.api.post('/v1/events', event, { headers }));
}

describe('once Hookjet has stopped', () => {
  const traceId = randomBytes(16).toString('hex');
  const unsampledId = randomBytes(16).toString('hex');
  const cloudEventsId = randomBytes(16).toString('hex');
  const producerSpan = randomBytes(8).toString('hex');
  let traced: Awaited<ReturnType<typeof deliver>>;

  beforeAll(async () => {
    [traced] = await Promise.all([
      deliver(`00-${traceId}-${producerSpan}-01`),
      deliver(`00-${unsampledId}-${producerSpan}-00`),
      deliver('not a traceparent'),
      publishCloudEvent(
        `00-${cloudEventsId}-${producerSpan}-01`,
        `00-${unsampledId}-${producerSpan}-00`,
      ),
    ]);
    await hookjet.stop();
    await until(() => exportedSpans().length);
  });

  test("the producer's span is the parent of acceptance, then fan-out, then each attempt", () => {
    const childrenOf = (spanId: string) =>
      exportedSpans().filter((span) => span.traceId === traceId && span.parentSpanId === spanId);

    const [accept] = childrenOf(producerSpan);
    expect(accept.name).toBe('hookjet.accept');
    expect(attribute(accept, 'hookjet.event.id')).toBe(traced.id);
    const [fanout] = childrenOf(accept.spanId);
    expect(fanout.name).toBe('hookjet.fanout');
    const attempts = childrenOf(fanout.spanId).map((span) => [
      span.name,
      attribute(span, 'hookjet.attempt'),
      attribute(span, 'http.response.status_code'),
      span.status.code,
    ]);
    const [unset, error] = [0, 2];
    expect(attempts).toEqual([
      ['hookjet.attempt', 1, 500, error],
      ['hookjet.attempt', 2, 200, unset],
    ]);
  });

  test("a CloudEvent's own traceparent counts before its request's", () => {
    expect(exportedSpans()).toContainEqual(
      expect.objectContaining({
        name: 'hookjet.accept',
        traceId: cloudEventsId,
        parentSpanId: producerSpan,
      }),
    );
  });

  test('an unsampled event has no spans, and a malformed header starts a new trace', () => {
    const others = exportedSpans().filter(
      (span) => ![traceId, cloudEventsId].includes(span.traceId),
    );
    const traceIds = [...new Set(others.map((span) => span.traceId))];
    expect(others).toHaveLength(4);
    expect(traceIds).toHaveLength(1);
    expect(traceIds).not.toContain(unsampledId);
  });

  test("the endpoint's URL stays out of the trace, and the trace out of the request", () => {
    expect(JSON.stringify(exportedSpans())).not.toContain('hunter2');
    expect(JSON.stringify(traced.receiver.requests[0].headers)).not.toContain(traceId);
  });
});
