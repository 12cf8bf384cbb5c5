import { parseTarget } from './target';

test.each([
  ['/h?a=1&a=2&b=', '/h?a=1&a=2&b='],
  ["/a/../b/./c//%2e%2F?q='x'&r={y}", "/a/../b/./c//%2e%2F?q='x'&r={y}"],
  ['/h?', '/h?'],
  ['', '/'],
  ['?a=1', '/?a=1'],
  ['/h#part', '/h'],
  ['/ü b?e=😀', '/%C3%BC%20b?e=%F0%9F%98%80'],
])('after the host, %j is sent as %j', (rest, path) => {
  expect(parseTarget(`http://a.test${rest}`)).toMatchObject({ path });
});

test.each([
  [' HTTPS://Host.test/Path\n', 'https://host.test/Path', 'host.test', 443],
  ['http://bücher.test:81', 'http://xn--bcher-kva.test:81', 'xn--bcher-kva.test', 81],
  ['http://a.test./', 'http://a.test./', 'a.test', 80],
  ['http://[::1]:81/', 'http://[::1]:81/', '::1', 81],
])('reads %j', (text, url, host, port) => {
  expect(parseTarget(text)).toMatchObject({ url, host, port });
});

test.each([
  ['ftp://a.test/', 'unsupported_scheme'],
  ['a.test/hook', 'unsupported_scheme'],
  ['http://', 'invalid_url'],
  ['http:///a.test', 'invalid_url'],
  ['http://a.test\\@b.test/', 'invalid_url'],
  ['http://a.test:0/', 'invalid_url'],
  ['http://a.test:70000/', 'invalid_url'],
  ['http://a.test/\r\nx: y', 'invalid_url'],
  ['http://a.test/\0', 'invalid_url'],
  ['http://a.test/\ud800', 'invalid_url'],
  ['http://user@a.test/', 'credentials_in_url'],
  ['http://:secret@a.test/', 'credentials_in_url'],
])('refuses %j as %s', (text, code) => {
  expect(parseTarget(text)).toMatchObject({ code });
});

test('a host with an accent is still read once the code is optimised', () => {
  const results = Array.from({ length: 50_000 }, () => parseTarget('http://bücher.test/'));
  expect(results.filter((result) => 'code' in result).length).toBe(0);
});
