import { AddressRules } from './address-rules';

const strict = new AddressRules([]);

test.each(
  `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.255.254 169.254.169.254 172.16.0.1
   172.31.255.255 192.0.0.1 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 198.51.100.1 203.0.113.1
   224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16
   :: ::1 ::7f00:1 ::ffff:127.0.0.1 ::ffff:a00:1 ::ffff:0:7f00:1 64:ff9b::7f00:1 64:ff9b::a9fe:a9fe
   64:ff9b:1::808:808 100::1 2001::1 2001:db8::1 2002:7f00:1:: 3fff::1 4000::1 fc00::1 fd00:ec2::254
   fe80::1 fec0::1 ff02::1`.split(/\s+/),
)('refuses %s', (address) => {
  expect(strict.permits(address)).toBe(false);
});

test.each(
  `8.8.8.8 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 2606:4700::1111 ::ffff:8.8.8.8
   64:ff9b::808:808`.split(/\s+/),
)('permits %s', (address) => {
  expect(strict.permits(address)).toBe(true);
});

test('an allowed network exempts its own addresses and no others', () => {
  const rules = new AddressRules(['10.1.0.0/16', 'fd00::/8']);
  const addresses = [
    '10.1.2.3',
    '::ffff:10.1.2.3',
    'fd12::1',
    '10.2.0.1',
    '64:ff9b::a01:203',
    '::1',
  ];
  expect(addresses.filter((address) => rules.permits(address))).toEqual(addresses.slice(0, 3));
  expect(rules.exempts('8.8.8.8')).toBe(false);
});
