import fc from 'fast-check';
import {
  startHookjet,
  startReceiver,
  succeeded,
  until,
  type Answer,
  type Api,
  type Hookjet,
  type Json,
} from '../support';
import { answerChecker } from '../support/documented-answers';
import { type GeneratedRequest, requestsFor } from '../support/generated-requests';

// To go further: FUZZ_SEED=7 FUZZ_RUNS=1000 npm run test:slow -- --testPathPatterns generated
const seed = Number(process.env.FUZZ_SEED ?? 1);
const numRuns = Number(process.env.FUZZ_RUNS ?? 40);

let hookjet: Hookjet;
let document: Json;
let receiverUrl: string;
let memberApi: Api;

beforeAll(async () => {
  // One of its own, since these requests delete whatever they find.
  hookjet = await startHookjet();
  document = await succeeded(hookjet.api.get('/openapi.json'));
  receiverUrl = (await startReceiver({ challenges: true })).url;
});

/** A cancel of it is always answered 200. By the API, the worker might complete it first. */
async function cancelledJob(path: string, template: string): Promise<string> {
  const route = template.endsWith('/received') ? '/v1/withdrawals' : `${path}/erasures`;
  const { id } = await succeeded(hookjet.api.post(route, { reference: 'none' }));
  await hookjet.query(`update jobs set state = 'cancelled'`);
  return id;
}

async function oldSecret(path: string, endpoint: string): Promise<string> {
  await succeeded(hookjet.api.post(`${path}/endpoints/${endpoint}/rotate-secret`));
  return (await succeeded(hookjet.api.get(`${path}/endpoints/${endpoint}/secrets`))).data[1].id;
}

async function refusal(): Promise<string> {
  await hookjet.api.post('/v1/events', {});
  return until(async () => (await hookjet.api.get('/v1/refusals?limit=1')).body.data[0]?.id);
}

/** Things that exist, and values that a schema cannot tell of, so that requests get past the checks. */
async function knownValues(template: string): Promise<Record<string, unknown[]>> {
  // One of the routes suspends all sending.
  await succeeded(hookjet.api.post('/v1/resume'));
  const ws = await hookjet.api.createWorkspace({
    profile: { manual_retry: { after_success: true } },
  });
  const member = await ws.createMember({ admin: true });
  memberApi = member.api;
  const endpoint = await ws.createEndpoint({ url: receiverUrl });
  const event = await ws.publish();
  const delivery = await ws.waitForDelivery({ state: 'succeeded' });
  const since = new Date(Date.now() - 60_000).toISOString();
  const recovery = await succeeded(
    hookjet.api.post(`${ws.path}/endpoints/${endpoint.id}/recover`, { since }),
  );
  const profile = await hookjet.api.createProfile({});
  return {
    ws: [ws.id],
    workspace: [ws.id],
    users: [member.id],
    user_id: [member.id],
    keys: [member.keyId],
    'operator-keys': [(await hookjet.api.createOperator('viewer')).id],
    'producer-keys': [(await hookjet.api.createProducerKey()).id],
    endpoints: [endpoint.id],
    secrets: template.includes('/secrets/') ? [await oldSecret(ws.path, endpoint.id)] : undefined,
    endpoint_id: [endpoint.id],
    events: [event.id],
    deliveries: [delivery.id],
    recoveries: [recovery.id],
    jobs: template.includes('/jobs/') ? [await cancelledJob(ws.path, template)] : undefined,
    refusals: template.includes('/refusals/') ? [await refusal()] : undefined,
    profiles: [profile],
    profile: [profile, 'standard', 'fellow'],
    extends: ['standard', 'faylee'],
    url: [receiverUrl],
    token_url: [receiverUrl],
    type: ['thing.happened'],
    secret: [endpoint.secret],
    overlap: ['0s', '1h'],
    expires_in: ['15m'],
    bucket: ['1d'],
    since: [since],
    filter: ['a == `1`'],
  };
}

function send({ method, path, body, headers }: GeneratedRequest) {
  // There the key names the workspace, and the operator has none.
  const api = path.startsWith('/v1/portal/') ? memberApi : hookjet.api;
  return api.request(method, path, body === undefined ? body : JSON.stringify(body), { headers });
}

/** A batch answers 202, and refuses an event in its place. */
const report = (request: GeneratedRequest, { status, text, body }: Answer) =>
  `${body?.results?.some(({ error }) => error?.code === 'VALIDATION_ERROR') ? 422 : status} to ${JSON.stringify(request)}: ${text}`;

test(
  'every answer is as the document says and no 5xx, and no route accepts what the document lacks',
  async () => {
    const faultsOf = answerChecker(document);
    const neverAccepted: string[] = [];
    for (const [template, operations] of Object.entries<object>(document.paths)) {
      let known = await knownValues(template);
      // A deletion comes last, as it takes away what the others need.
      for (const method of Object.keys(operations).sort((a) => (a === 'delete' ? 1 : -1))) {
        let accepted = 0;
        const requests = requestsFor(document, template, method, () => known);
        const property = fc.asyncProperty(requests, async (make) => {
          const { plain, withUnknown } = make();
          // The odd one goes first, while the plain one could still succeed.
          const odd = await send(withUnknown);
          expect(report(withUnknown, odd)).toMatch(/^4/);
          const answer = await send(plain);
          expect(report(plain, answer)).toMatch(/^[24]/);
          for (const each of [odd, answer]) expect(faultsOf(template, method, each)).toEqual([]);
          if (answer.status >= 300) return;
          accepted += 1;
          if (method === 'delete' && accepted < 3) known = await knownValues(template);
        });
        await fc.assert(property, { seed, numRuns, endOnFailure: true });
        if (accepted === 0) neverAccepted.push(`${method} ${template}`);
      }
    }
    expect(neverAccepted).toEqual([]);
    expect(hookjet.logs().filter(({ level }) => level === 'error')).toEqual([]);
  },
  numRuns * 15_000,
);
