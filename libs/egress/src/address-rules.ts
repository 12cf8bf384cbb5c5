import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Network = [Address, number];

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Azure's platform services answer inside every virtual network on this public address. */
const AZURE_PLATFORM = ipaddr.parseCIDR('168.63.129.16/32');

const within = (address: Address, network: Network): boolean =>
  address.kind() === network[0].kind() && address.match(network);

function isPublic(address: Address): boolean {
  if (within(address, NAT64)) {
    // An IPv6-only cluster reaches every IPv4 receiver this way: judge the address inside.
    return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  }
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv6'
    ? within(address, GLOBAL_UNICAST)
    : !within(address, AZURE_PLATFORM);
}

/** Which IP addresses a request may go to. An IPv4-mapped one counts as its IPv4 address. */
export class AddressRules {
  private readonly allowed: readonly Network[];

  constructor(allowNetworks: readonly string[]) {
    this.allowed = allowNetworks.map((network) => ipaddr.parseCIDR(network));
  }

  permits(address: string): boolean {
    return isPublic(ipaddr.process(address)) || this.exempts(address);
  }

  /** Whether the operator has allowed its network. */
  exempts(address: string): boolean {
    const parsed = ipaddr.process(address);
    return this.allowed.some((network) => within(parsed, network));
  }
}
