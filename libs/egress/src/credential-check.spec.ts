import { createAuthority, issueClientCertificate } from '../../../test/support/certificates';
import { checkCredentials } from './credential-check';
import { withCustomHeaders } from './credentials';
import { MASK } from './excerpt';

const oauth = { tokenUrl: 'https://auth.test/token', clientId: 'id', clientSecret: 'secret' };
const faulty = (credentials) =>
  checkCredentials(credentials, ['Webhook-Id']).map(({ location }) => location);

test.each([
  [{ headers: { Authorization: 'Basic abc', 'X-Empty': '' } }, []],
  [{ headers: { 'WEBHOOK-ID': 'x', Host: 'x' } }, ['headers.WEBHOOK-ID', 'headers.Host']],
  [{ headers: { 'Transfer-Encoding': 'chunked' } }, ['headers.Transfer-Encoding']],
  [{ headers: { a: 'x\r\nb: y', b: '語', c: 1, d: MASK } }, [...'abcd'].map((n) => `headers.${n}`)],
  [{ headers: { 'a b': 'x' } }, ['headers.a b']],
  [{ headers: { a: '1', A: '2' } }, ['headers.A']],
  [{ headers: { a: 'x'.repeat(7000) } }, ['headers']],
  [{ oauth }, []],
  [{ oauth, headers: { Authorization: 'x' } }, ['headers.Authorization']],
  [{ oauth: { ...oauth, clientId: '', scope: '\ud800' } }, ['oauth.client_id', 'oauth.scope']],
  [{ oauth: { ...oauth, tokenUrl: 'file:///token' } }, ['oauth.token_url']],
])('case %# is faulty where expected', (credentials, locations) => {
  expect(faulty(credentials)).toEqual(locations);
});

test('a certificate needs its own key, and both must be PEM', async () => {
  const authority = await createAuthority();
  const { cert, key } = await issueClientCertificate(authority);
  expect(faulty({ tls: { cert, key, ca: authority.cert } })).toEqual([]);
  expect(faulty({ tls: { cert: cert.replaceAll('\n', '\r\n'), key } })).toEqual([]);
  expect(faulty({ tls: { ca: authority.cert } })).toEqual([]);
  expect(faulty({ tls: {} })).toEqual(['tls.cert']);
  expect(faulty({ tls: { cert } })).toEqual(['tls.key']);
  expect(faulty({ tls: { cert, key: authority.key } })).toEqual(['tls.key']);
  expect(faulty({ tls: { cert: key, key: cert, ca: 'x' } })).toEqual([
    'tls.cert',
    'tls.key',
    'tls.ca',
  ]);
});

test('a stored header gives way to one of ours', () => {
  const merged = withCustomHeaders({ 'X-Id': 'ours' }, { 'x-ID': 'theirs', b: 'c' });
  expect(merged).toEqual({ 'X-Id': 'ours', b: 'c' });
});
