import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { type Answer, decode, encode, RECURSION_AVAILABLE } from 'dns-packet';

/** Addresses of either family, an error, or no answer at all. */
export type DnsAnswer = string[] | 'nxdomain' | 'servfail' | 'hang';

export interface StubResolver {
  /** `address:port`, for HOOKJET_DNS_SERVERS. */
  readonly address: string;
  readonly queries: { name: string; type: string }[];
  /** What a name resolves to from now on. By default nothing may cache it. */
  set(name: string, answer: DnsAnswer, ttlSeconds?: number): void;
  /** Keeps back the answers for one family of addresses, until the result is called. */
  hold(type: 'A' | 'AAAA'): () => void;
  close(): Promise<void>;
}

const RESPONSE_CODES = { servfail: 2, nxdomain: 3 };

/** A DNS server on loopback that never forwards: `*.test` is 127.0.0.1, and nothing else exists. */
export async function startResolver(): Promise<StubResolver> {
  const socket = createSocket('udp4');
  const scripted = new Map<string, { answer: DnsAnswer; ttl: number }>();
  const queries: StubResolver['queries'] = [];
  const held = new Map<string, (() => void)[]>();

  socket.on('message', (message, peer) => {
    const { id, questions = [] } = decode(message);
    const [question] = questions;
    if (!question) return;
    const name = question.name.toLowerCase();
    queries.push({ name, type: question.type });

    const usual: DnsAnswer = name.endsWith('.test') ? ['127.0.0.1'] : 'nxdomain';
    const { answer, ttl } = scripted.get(name) ?? { answer: usual, ttl: 0 };
    if (answer === 'hang') return;
    const answers = (Array.isArray(answer) ? answer : [])
      .map((data): Answer => ({
        name: question.name,
        type: isIPv6(data) ? 'AAAA' : 'A',
        ttl,
        data,
      }))
      .filter(({ type }) => type === question.type);
    const flags = RECURSION_AVAILABLE | (Array.isArray(answer) ? 0 : RESPONSE_CODES[answer]);
    const response = encode({ type: 'response', id, flags, questions, answers });
    const send = (): void => socket.send(response, peer.port, peer.address);
    if (!held.get(question.type)?.push(send)) send();
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');

  return {
    address: `127.0.0.1:${socket.address().port}`,
    queries,
    set: (name, answer, ttl = 0) => void scripted.set(name.toLowerCase(), { answer, ttl }),
    hold: (type) => {
      held.set(type, []);
      return () => {
        held.get(type)?.forEach((send) => send());
        held.delete(type);
      };
    },
    close: () => new Promise((resolve) => socket.close(resolve)),
  };
}
