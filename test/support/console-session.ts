import { Api, type Answer, type RequestOptions } from './api';

/** The API as the console's page calls it: with a cookie, from the origin that signed in. */
export class SignedIn extends Api {
  constructor(
    url: string,
    readonly cookie: string,
  ) {
    super(url);
  }

  override request(
    method: string,
    path: string,
    body?: unknown,
    options: RequestOptions = {},
  ): Promise<Answer> {
    const origin = method === 'GET' ? {} : { origin: this.url };
    const headers = { cookie: this.cookie, ...origin, ...options.headers };
    return super.request(method, path, body, { ...options, headers });
  }
}

/** With the client's key, which may be the token of a sign-in link. */
export async function signIn(api: Api): Promise<SignedIn> {
  const { status, text, headers } = await api.post('/v1/console/session', undefined, {
    headers: { origin: api.url },
  });
  if (status !== 201) throw new Error(`Signing in was answered ${status}: ${text}`);
  return new SignedIn(api.url, headers['set-cookie'].split(';')[0]);
}
