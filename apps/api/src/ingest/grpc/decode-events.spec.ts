import { Writer } from 'protobufjs/minimal';
import { readEventMessage } from './decode-events';

const LIMITS = {
  ...{ maxEventBytes: 2000, maxEventDepth: 5, maxRecipients: 3 },
  ...{ maxBatchEvents: 3, maxBatchBytes: 5000 },
};

function messageOf(fields: [number: number, text: string][]): Buffer {
  const writer = Writer.create();
  for (const [number, text] of fields) writer.uint32((number << 3) | 2).string(text);
  return Buffer.from(writer.finish());
}

test.each([
  ['PAYLOAD_TOO_LARGE', [[6, 'x'.repeat(5000)]]],
  ['VALIDATION_ERROR', Array(4).fill([11, 'user'])],
])('a message that is not decoded for %s still has its names', (code, rest) => {
  const message = messageOf([[1, 'acme'], [2, 'a.b'], [4, 'order-1'], ...rest]);
  expect(readEventMessage(message, LIMITS)).toMatchObject({
    code,
    names: { workspace: 'acme', type: 'a.b', reference: 'order-1' },
  });
});
