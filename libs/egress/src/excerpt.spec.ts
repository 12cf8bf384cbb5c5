import { MASK, maskedExcerpt, PLAIN_EXCERPT } from './excerpt';

const read = (reader, body) => reader.read(Buffer.from(body).subarray(0, reader.bytes));

test('is text that a database and a terminal can take', () => {
  expect(read(PLAIN_EXCERPT, 'é\0\x1b[2J\u202e\n')).toBe('é\ufffd\ufffd[2J\ufffd\n');
  expect(read(PLAIN_EXCERPT, [0xff, 0x61])).toBe('\ufffda');
  expect(read(PLAIN_EXCERPT, '語'.repeat(1000))).toBe('語'.repeat(341));
});

test.each(['Bearer a/b"c+d', 'a/b"c+d', 'a/b\\"c+d', 'a\\/b\\"c+d', 'a%2Fb%22c%2Bd'])(
  'masks a secret that is echoed as %s',
  (echo) => {
    expect(read(maskedExcerpt(['Bearer a/b"c+d']), `é <${echo}>`)).toBe(`é <${MASK}>`);
  },
);

test('masks a secret across the cut, or where the reply broke off', () => {
  const reader = maskedExcerpt(['0123456789']);
  expect(read(reader, `${'x'.repeat(1022)}0123456789 more`)).toBe('x'.repeat(1022) + MASK);
  expect(read(reader, 'got 012345')).toBe(`got ${MASK}`);
});

test('leaves values alone that are too short to be secret', () => {
  expect(read(maskedExcerpt(['2', '']), 'error 422')).toBe('error 422');
});
