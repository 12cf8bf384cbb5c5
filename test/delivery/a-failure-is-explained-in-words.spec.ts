import { explainFailure } from '@hookjet/text';
import {
  type Certificate,
  createAuthority,
  issueServerCertificate,
  type Json,
  type ReceiverOptions,
  sharedHookjet,
  startReceiver,
  succeeded,
} from '../support';
import { type RawScript, startRawReceiver } from '../support/raw-receiver';

const { api } = sharedHookjet();
const RAW_CODE = /[A-Z]{2,}_[A-Z]+|\bE[A-Z]{6,}|[a-z]_[a-z]/;

const receiving = async (options: ReceiverOptions) => (await startReceiver(options)).url;
const raw = async (script: RawScript) => ({ url: (await startRawReceiver(script)).url });

/** An endpoint that trusts the authority, and a server with the certificate that is made from it. */
async function secured(serve: (authority: Certificate) => Promise<ReceiverOptions['tls']>) {
  const authority = await createAuthority();
  return { url: await receiving({ tls: await serve(authority) }), tls: { ca: authority.cert } };
}

async function withToken(tokenUrl: string) {
  const oauth = { token_url: tokenUrl, client_id: 'id', client_secret: 'secret' };
  return { url: await receiving({}), oauth };
}

const selfSigned = async () => receiving({ tls: await issueServerCertificate(undefined) });

const CAUSES: [words: string, code: string, endpoint: () => Promise<Json>][] = [
  ['is self-signed', 'failed_tls', async () => ({ url: await selfSigned() })],
  [
    'has expired',
    'failed_tls',
    () => secured((ca) => issueServerCertificate(ca, undefined, Date.now() - 60_000)),
  ],
  [
    'for another host name',
    'failed_tls',
    () => secured((ca) => issueServerCertificate(ca, ['other.test'])),
  ],
  [
    'the full chain',
    'failed_tls',
    () => secured(async () => issueServerCertificate(await createAuthority())),
  ],
  [
    'an authority that is not trusted',
    'failed_tls',
    () =>
      secured(async () => {
        const other = await createAuthority();
        const { cert, key } = await issueServerCertificate(other);
        return { cert: cert + other.cert, key };
      }),
  ],
  [
    'demands a client certificate',
    'failed_tls',
    () => secured(async (ca) => ({ ...(await issueServerCertificate(ca)), clientCa: ca.cert })),
  ],
  [
    'does not speak TLS',
    'failed_tls',
    async () => ({ url: (await receiving({})).replace('http:', 'https:') }),
  ],
  ['is not HTTP', 'destination_unreachable', () => raw((socket) => socket.end('SSH-2.0-x\r\n'))],
  ['was reset', 'destination_unreachable', () => raw((socket) => socket.resetAndDestroy())],
  ['without an answer', 'destination_unreachable', () => raw((socket) => socket.end())],
  [
    'was refused',
    'destination_unreachable',
    async () => {
      const receiver = await startReceiver();
      await receiver.close();
      return { url: receiver.url };
    },
  ],
  [
    'refused the scope',
    'destination_unreachable',
    async () =>
      withToken(await receiving({ reply: { status: 400, body: '{"error":"invalid_scope"}' } })),
  ],
  [
    'At the token URL, the server’s certificate is self-signed',
    'failed_tls',
    async () => withToken(await selfSigned()),
  ],
];

test.concurrent.each(CAUSES)('an attempt and a challenge say "%s"', async (words, code, make) => {
  const fields = await make();
  const ws = await api.createWorkspace();
  const { id } = await ws.createEndpoint(fields);
  const attempt = await succeeded(api.post(`${ws.path}/endpoints/${id}/test`));
  expect(attempt.error_code).toBe(code);
  expect(attempt.error_detail).toMatch(/^[a-z]+ [a-z]+/);
  const { title, text } = explainFailure(attempt.error_code, attempt.error_detail);
  expect(`${title}. ${text}`).toContain(words);

  const strict = await api.createWorkspace({ profile: { verify_url: true } });
  const { body } = await api.post(`${strict.path}/endpoints`, fields);
  expect(body.code).toBe('URL_VERIFICATION_FAILED');
  expect(body.errors[0].message).toContain(words);
  expect(body.errors[0].message).not.toMatch(RAW_CODE);
});

test.concurrent('the advice for a self-signed certificate works', async () => {
  const tls = await issueServerCertificate(undefined);
  const ws = await api.createWorkspace();
  const { id } = await ws.createEndpoint({ url: await receiving({ tls }), tls: { ca: tls.cert } });
  expect((await api.post(`${ws.path}/endpoints/${id}/test`)).body.succeeded).toBe(true);
});

test.each([
  // As the first release logged it.
  ['failed_tls', 'DEPTH_ZERO_SELF_SIGNED_CERT', 'Self-signed certificate'],
  ['failed_tls', 'ERR_SSL_SOMETHING_NEW', 'TLS failed'],
  ['dns_lookup_failed', 'no address was found for a.test (ENOTFOUND)', 'Unknown host'],
  ['dns_lookup_failed', 'no address was found for a.test (ESERVFAIL)', 'DNS failed'],
  ['a_later_code', null, 'Failed'],
])('%s with %s is put in words', (code, detail, short) => {
  const words = explainFailure(code, detail);
  expect(words.short).toBe(short);
  expect(Object.values(words).join()).not.toMatch(RAW_CODE);
});
