import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadClientSettings, SettingsModule, validateSettings } from '.';

describe('settings', () => {
  it('have defaults, which an empty value leaves in place', () => {
    expect(validateSettings({ HOOKJET_HTTP_PORT: ' ' })).toMatchObject({
      httpPort: 8470,
      idempotencyWindow: 3_600_000,
      maxEventBytes: 1_048_576,
      allowNetworks: [],
      secretsKey: undefined,
    });
  });

  it.each([
    ['HOOKJET_LEASE_TTL', '1.5s', { leaseTtl: 1500 }],
    ['HOOKJET_MAX_EVENT_BYTES', '2 MiB', { maxEventBytes: 2_097_152 }],
    ['HOOKJET_MAX_EVENT_BYTES', '4096', { maxEventBytes: 4096 }],
    ['HOOKJET_LOG_LEVEL', 'WARN', { logLevel: 'warn' }],
    [
      'HOOKJET_ALLOW_NETWORKS',
      '127.0.0.0/8, ::1/128,',
      { allowNetworks: ['127.0.0.0/8', '::1/128'] },
    ],
    ['HOOKJET_DNS_SERVERS', '[::1]:53,127.0.0.1', { dnsServers: ['[::1]:53', '127.0.0.1'] }],
    ['HOOKJET_NATS_URL', 'nats://a:1, tls://u:p@b:2', { natsUrl: 'nats://a:1,tls://u:p@b:2' }],
    ['HOOKJET_PUBLIC_URL', 'https://a.test/', { publicUrl: 'https://a.test' }],
    ['HOOKJET_PORTAL_ORIGINS', 'HTTPS://App.test/', { portalOrigins: ['https://app.test'] }],
    ['HOOKJET_SECRETS_KEY', `${'A'.repeat(43)}=`, { secretsKey: Buffer.alloc(32) }],
  ])('read %s=%s', (name, value, expected) => {
    expect(validateSettings({ [name]: value })).toMatchObject(expected);
  });

  it.each([
    ['HOOKJET_HTTP_PORT', '65536'],
    ['HOOKJET_HTTP_PORT', '80a'],
    ['HOOKJET_LEASE_TTL', '10000'],
    ['HOOKJET_LEASE_TTL', 'soon'],
    ['HOOKJET_MAX_EVENT_BYTES', '4096 apples'],
    ['HOOKJET_ALLOW_NETWORKS', '127.0.0.1'],
    ['HOOKJET_ALLOW_NETWORKS', '127/8'],
    ['HOOKJET_DNS_SERVERS', 'dns.test:53'],
    ['HOOKJET_DNS_SERVERS', '127.0.0.1:0'],
    ['HOOKJET_PORTAL_ORIGINS', 'https://app.test/settings'],
    ['HOOKJET_OPERATOR_KEY', 'short'],
    ['HOOKJET_SECRETS_KEY', 'c2hvcnQ='],
  ])('refuse %s=%s by name', (name, value) => {
    expect(() => validateSettings({ [name]: value })).toThrow(`${name} must be`);
  });

  it('name every fault at once, and repeat no value', () => {
    const load = () =>
      validateSettings({
        HOOKJET_DATABASE_URL: 'mysql://u:hunter2@db',
        HOOKJET_SMTP_URL: 'smtp://m',
      });
    expect(load).toThrow(/HOOKJET_DATABASE_URL must be .*\nHOOKJET_MAIL_FROM must be set/);
    expect(load).not.toThrow('hunter2');
  });

  it.each([
    ['HOOKJET_DATABASE_URI', 'did you mean HOOKJET_DATABASE_URL?'],
    ['hookjet_nats_url', 'did you mean HOOKJET_NATS_URL?'],
    ['HOOKJET_COLOUR_OF_THE_SKY', 'correct it or remove it'],
  ])('refuse the unknown name %s', (name, hint) => {
    expect(() => validateSettings({ [name]: 'x' })).toThrow(`${name} is not a setting: ${hint}`);
  });

  it('take addresses and networks as the source addresses, and nothing else', () => {
    const read = (text: string) =>
      validateSettings({ HOOKJET_SOURCE_ADDRESSES: text }).sourceAddresses;
    const given = ['203.0.113.7', '198.51.100.0/28', '2001:db8::1'];
    expect(read(given.join(', '))).toEqual(given);
    for (const text of ['hooks.example.com', '203.0.113.0/33', 'fe80::1%eth0'])
      expect(() => read(text)).toThrow('an IP address, or a network');
  });

  it('pass over what Kubernetes adds for a service named like us', () => {
    const links = {
      HOOKJET_API_SERVICE_HOST: '10.0.0.1',
      HOOKJET_API_SERVICE_PORT_HTTP: '8470',
      HOOKJET_API_PORT: 'tcp://10.0.0.1:8470',
      HOOKJET_API_PORT_8470_TCP_ADDR: '10.0.0.1',
    };
    expect(validateSettings(links)).toEqual(validateSettings({}));
  });
});

describe.each([
  ['an app', (file: string) => SettingsModule.load({}, file)],
  ['a client command', async (file: string) => loadClientSettings(file)],
])('the .env file of %s', (_reader, load) => {
  const directory = mkdtempSync(join(tmpdir(), 'hookjet-'));
  const file = join(directory, '.env');
  afterEach(() => {
    rmSync(file, { recursive: true, force: true });
    delete process.env.HOOKJET_HTTP_PORT;
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  it('may have a byte-order mark, CRLF, spaces, comments and quotes', async () => {
    writeFileSync(
      file,
      '\ufeffHOOKJET_HTTP_PORT = 81 \r\n\r\n# c\r\nHOOKJET_PORTAL_NAME="Büro $1"\r\n',
    );
    expect(await load(file)).toMatchObject({ httpPort: 81, portalName: 'Büro $1' });
  });

  it('yields to the environment, and adds nothing to it', async () => {
    writeFileSync(file, 'HOOKJET_HTTP_PORT=81\nHOOKJET_KEY=hunter2\nOTHER=1');
    process.env.HOOKJET_HTTP_PORT = '82';
    const before = { ...process.env };
    expect(await load(file)).toMatchObject({ httpPort: 82, key: 'hunter2' });
    expect({ ...process.env }).toEqual(before);
  });

  it('has its names checked', async () => {
    writeFileSync(file, 'HOOKJET_HTTP_PROT=81');
    await expect(load(file)).rejects.toThrow('HOOKJET_HTTP_PROT is not a setting');
  });

  it.each([
    ['UTF-16', Buffer.from('\ufeffHOOKJET_HTTP_PORT=81', 'utf16le')],
    ['UTF-16 with no mark', Buffer.from('HOOKJET_HTTP_PORT=81', 'utf16le')],
    ['Latin-1', Buffer.from('HOOKJET_PORTAL_NAME=Büro', 'latin1')],
  ])('is refused, not misread, in %s', async (_encoding, bytes) => {
    writeFileSync(file, bytes);
    await expect(load(file)).rejects.toThrow('UTF-8');
  });

  it('may be absent, or a directory', async () => {
    expect(await load(file)).toMatchObject({ httpPort: 8470 });
    mkdirSync(file);
    expect(await load(file)).toMatchObject({ httpPort: 8470 });
  });
});
