import {
  type Certificate,
  issueServerCertificate,
  type Receiver,
  type ReceiverOptions,
  sharedHookjet,
  startReceiver,
} from '../../support';

let certificate: Promise<Certificate> | undefined;

/** At `https://hooks.test:PORT`, with a certificate that the shared stack trusts. */
export async function startSecureReceiver(options: ReceiverOptions = {}): Promise<Receiver> {
  certificate ??= issueServerCertificate(sharedHookjet().authority);
  return startReceiver({ hostname: 'hooks.test', tls: await certificate, ...options });
}
