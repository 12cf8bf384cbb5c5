import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { closeLater } from './leftovers';
import { listenOnFreePort } from './ports';

export interface ReceivedMail {
  readonly from: string;
  /** The envelope's recipients, who are the ones that it really goes to. */
  readonly to: string[];
  /** Headers and body, as they came. */
  readonly source: string;
}

export interface MailServer {
  /** For `HOOKJET_SMTP_URL`. */
  readonly url: string;
  readonly mails: ReceivedMail[];
  /** While this is set, connections are turned away with 421 and counted in `refused`. */
  away: boolean;
  refused: number;
}

/** An SMTP server on loopback. It closes itself after the test file. */
export async function startMailServer(): Promise<MailServer> {
  const state = { mails: [] as ReceivedMail[], away: false, refused: 0 };
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onConnect(_session, done) {
      if (!state.away) return done();
      state.refused += 1;
      done(Object.assign(new Error('Try again later'), { responseCode: 421 }));
    },
    onData(stream, { envelope }, done) {
      void text(stream).then((source) => {
        const from = envelope.mailFrom ? envelope.mailFrom.address : '';
        state.mails.push({ from, to: envelope.rcptTo.map(({ address }) => address), source });
        done();
      });
    },
  });
  // A sender that is killed resets its connection.
  server.on('error', () => undefined);
  const port = await listenOnFreePort(server.server);
  closeLater(() => new Promise<void>((resolve) => server.close(resolve)));
  return Object.assign(state, { url: `smtp://127.0.0.1:${port}` });
}
