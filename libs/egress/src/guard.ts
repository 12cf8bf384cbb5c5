import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { UrlRules } from '@hookjet/profiles';
import type { AddressRules } from './address-rules';
import { MASK } from './excerpt';
import type { HostResolver, Resolution } from './host-resolver';
import { type Failure, failure } from './outcome';
import { loginOf, parseTarget, type UrlFault, type UrlFaultCode, withoutLogin } from './target';
import type { Asker } from './turnstile';

export type UrlCheck = { readonly url: string } | { readonly fault: UrlFault };

export interface UrlDemands extends UrlRules {
  /** It is sent a secret, which may travel unencrypted only inside the allowed networks. */
  readonly confidential?: boolean;
}

const LOOPBACK = ['127.0.0.1', '::1'];
const PRIVATE = failure('private_uri', 'the host has a private or reserved address');
const IN_THE_CLEAR = failure('failed_tls', 'the URL must use HTTPS, since it is sent a secret');
/** A person is waiting at creation, and each connection is checked again anyway. */
const CREATION_DNS_WAIT = 2000;

const isUnder = (host: string, suffix: string): boolean =>
  host === suffix || host.endsWith(`.${suffix}`);

const refuse = (code: UrlFaultCode, message: string): UrlCheck => ({ fault: { code, message } });

/** Decides where requests may go. Nothing connects to an address that did not come from here. */
export class Guard {
  constructor(
    private readonly addressRules: AddressRules,
    private readonly resolver: Pick<HostResolver, 'resolve'>,
  ) {}

  /** One address that is not permitted refuses the whole name. */
  async addressesOf(host: string, asker: Asker): Promise<Resolution> {
    const permitted = (address: string): boolean => this.addressRules.permits(address);
    if (isUnder(host, 'localhost')) {
      const allowed = LOOPBACK.filter(permitted);
      return allowed.length > 0 ? allowed : PRIVATE;
    }
    const found = isIP(host) ? [host] : await this.resolver.resolve(host, asker);
    return checked(found, permitted, PRIVATE);
  }

  /** For a request that carries a secret without TLS. */
  async allowedAddressesOf(host: string, asker: Asker): Promise<Resolution> {
    const exempt = (address: string): boolean => this.addressRules.exempts(address);
    return checked(await this.addressesOf(host, asker), exempt, IN_THE_CLEAR);
  }

  async checkUrl(text: string, rules: UrlDemands): Promise<UrlCheck> {
    // A masked URL was accepted once, so it can be saved back as it is shown.
    const masked = loginOf(text) === MASK;
    if ((masked ? withoutLogin(text) : text).trim().length > rules.maxLength) {
      return refuse('url_too_long', `URL must be at most ${rules.maxLength} characters`);
    }
    if (rules.httpsOnly && !/^\s*https:\/\//i.test(text)) {
      return refuse('https_required', 'URL must start with https://');
    }
    const target = parseTarget(masked || rules.allowCredentials ? withoutLogin(text) : text);
    if ('code' in target) return { fault: target };

    const patience = sleep(CREATION_DNS_WAIT, undefined, { ref: false });
    let found = (await Promise.race([this.addressesOf(target.host, 'checks'), patience])) ?? [];
    if ('all' in found) found = (await Promise.race([found.all, patience])) ?? found;
    if (found === PRIVATE) {
      return refuse('private_uri', 'URL must not point at a private, loopback or reserved address');
    }
    const exempt = !('errorCode' in found) && this.areAllowed(found);
    if (rules.confidential && !target.secure && !exempt) {
      return refuse('https_required', 'URL must start with https://, since it is sent a secret');
    }
    const fault = exempt || isIP(target.host) ? undefined : hostNameFault(target.host, rules);
    return fault ? refuse('forbidden_host', fault) : { url: target.url };
  }

  private areAllowed(addresses: readonly string[]): boolean {
    return addresses.length > 0 && addresses.every((address) => this.addressRules.exempts(address));
  }
}

/** Addresses that come late are put to the same test. */
function checked(
  found: Resolution,
  passes: (address: string) => boolean,
  refusal: Failure,
): Resolution {
  if ('errorCode' in found) return found;
  if (!found.every(passes)) return refusal;
  const all = found.all?.then((late) => checked(late, passes, refusal));
  return all ? Object.assign([...found], { all }) : found;
}

function hostNameFault(host: string, rules: UrlRules): string | undefined {
  if (rules.requireDot && !host.includes('.')) return 'URL must have a host name with a dot';
  const suffix = rules.forbiddenSuffixes.find((forbidden) => isUnder(host, forbidden));
  return suffix && `URL must not have a host name under .${suffix}`;
}
