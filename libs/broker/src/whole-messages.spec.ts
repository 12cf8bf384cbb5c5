import { WholeMessages } from './whole-messages';

const message = (payload: string) => `MSG a.b 1 reply ${payload.length}\r\n${payload}\r\n`;

/** What is handed on when each read brings at most `size` bytes. */
function piecesOf(text: string, size: number) {
  const pieces: Buffer[] = [];
  const reader = new WholeMessages((piece) => pieces.push(piece));
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length;) {
    const count = bytes.copy(reader.buffer(), 0, at, Math.min(bytes.length, at + size));
    expect(count).toBeGreaterThan(0);
    at += count;
    reader.callback(count);
  }
  return pieces.map(String);
}

describe('WholeMessages', () => {
  const operations = [
    'INFO {"server_id":"x"}\r\n',
    message('one'),
    'PING\r\n',
    message(''),
    message(`MSG a 1 999999\r\n${'large\n'.repeat(30_000)}`),
    'HMSG a.b 1 12 14\r\nNATS/1.0\r\n\r\nhi\r\n',
    "-ERR 'Permissions Violation for Publish to MSG 5'\r\n",
    message('x'.repeat(65_500)),
    'PONG\r\n',
  ];
  const ends = operations.map((_, index) => operations.slice(0, index + 1).join('').length);

  it.each([7, 30, 1000, 65_536, Infinity])('cuts only between them, in reads of %d', (size) => {
    const pieces = piecesOf(operations.join(''), size);

    expect(pieces.join('')).toBe(operations.join(''));
    const cuts = pieces.map((_, index) => pieces.slice(0, index + 1).join('').length);
    expect(ends).toEqual(expect.arrayContaining(cuts));
  });

  it('hands on a line that is longer than a read', () => {
    const text = `INFO {"urls":"${'x'.repeat(200_000)}"}\r\n${message('one')}`;

    expect(piecesOf(text, Infinity).join('')).toBe(text);
  });

  it('makes no room for a size that no message has', () => {
    expect(piecesOf('MSG a 1 99999999999\r\n', Infinity)).toEqual(['MSG a 1 99999999999\r\n']);
  });
});
