import { validateSettings, readPostgresUrl } from '.';

const read = (rest: string, environment = {}) => readPostgresUrl(`postgres://${rest}`, environment);

describe('a Postgres URL', () => {
  it.each([
    ['a/db', [['a', 5432]]],
    [
      'a:1,b,[::1]:3/db',
      [
        ['a', 1],
        ['b', 5432],
        ['::1', 3],
      ],
    ],
    [
      '/db?host=a,b&port=7',
      [
        ['a', 7],
        ['b', 7],
      ],
    ],
    ['u@%2Frun%2Fpg:6/db', [['/run/pg', 6]]],
    ['u:p@/db?host=/run/pg', [['/run/pg', 5432]]],
    ['', [['', 5432]]],
  ])('%s names its servers', (rest, servers) => {
    expect(read(rest).servers.map(({ host, port }) => [host, port])).toEqual(servers);
  });

  it.each([
    ['u:p%40%C3%BC@h/db', 'p@ü'],
    ['u:a@b:c#d?e+f%@h/db', 'a@b:c#d?e+f%'],
    ['h?user=u&password=a@b+c', 'a@b+c'],
  ])('%s has the password %s', (rest, password) => {
    expect(read(rest)).toMatchObject({ user: 'u', password, servers: [{ host: 'h' }] });
  });

  it('takes what it leaves out from the variables of libpq', () => {
    const environment = { PGHOST: 'env', PGPORT: '6', PGUSER: 'env' };
    expect(read('u@', environment)).toMatchObject({
      user: 'u',
      servers: [{ host: 'env', port: 6 }],
    });
  });

  it.each([
    ['h', {}, 'prefer'],
    ['h?sslmode=require', {}, 'require'],
    ['h?sslmode=disable', { PGSSLMODE: 'require' }, 'disable'],
    ['h', { PGSSLMODE: 'disable' }, 'disable'],
    ['h', { PGSSLMODE: 'require' }, 'verify-full'],
    ['h?ssl=true', {}, 'verify-full'],
    ['h?sslrootcert=ca.pem', {}, 'verify-full'],
    ['h?sslrootcert=system', {}, 'verify-full'],
  ])('%s with %j has the sslmode %s', (rest, environment, sslmode) => {
    expect(read(rest, environment).sslmode).toBe(sslmode);
  });

  it.each([
    ['?pgbouncer=true', 'parameter pgbouncer'],
    ['?constructor=1', 'parameter constructor'],
    ['?statement_timeout=5', 'options=-c%20statement_timeout%3DVALUE'],
    ['?sslmode=no-verify', 'sslmode to be one of disable'],
    ['?sslmode=require&sslrootcert=system', 'needs sslmode=verify-full'],
    ['?sslmode=prefer&sslnegotiation=direct', 'with sslnegotiation'],
    ['?target_session_attrs=standby', 'target_session_attrs to be one of any'],
    ['?gssencmode=require', 'gssencmode'],
    ['?client_encoding=LATIN1', 'client_encoding to be UTF8'],
    ['?connect_timeout=soon', 'connect_timeout'],
    ['?host=a,b,c&port=1,2', 'one for each host'],
    ['?hostaddr=name', 'hostaddr'],
    ['?port=70000', 'each port'],
    ['?sslmode', 'without "="'],
  ])('with %s stops start-up by name, and hides the password', (query, fault) => {
    const load = () =>
      validateSettings({ HOOKJET_DATABASE_URL: `postgres://u:hunter2@h/db${query}` });
    expect(load).toThrow(fault);
    expect(load).not.toThrow('hunter2');
  });
});
