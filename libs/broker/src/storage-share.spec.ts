import { type StorageFacts, storageShare } from './storage-share';

const NO_LIMIT = { max_storage: -1 };
const alone = { account: { storage: 3, limits: NO_LIMIT }, usedBytes: 3, copies: 1, servers: 1 };
const beside44 = { storage: 47, limits: NO_LIMIT };

it.each<[string, Partial<StorageFacts>, number]>([
  ['nothing is known', {}, 0],
  ["the setting is Hookjet's alone", { account: beside44, setting: 50 }, 50],
  ['the setting stands in for the server', { setting: 90, serverCapacity: 10 }, 90],
  ['others use the account', { account: { ...beside44, limits: { max_storage: 50 } } }, 6],
  ['others use the server', { account: beside44, serverCapacity: 60 }, 16],
  [
    '2.10 reports that nothing is reserved',
    { account: { ...beside44, reserved_storage: 2 ** 64 }, serverCapacity: 60 },
    16,
  ],
  ['others have filled the server', { account: beside44, serverCapacity: 40 }, 1],
  [
    'what others hold is within what they reserved',
    { account: { ...beside44, reserved_storage: 50 }, serverCapacity: 10 },
    10,
  ],
  [
    'others are spread over a large cluster',
    { account: { storage: 453, limits: NO_LIMIT }, serverCapacity: 100, copies: 3, servers: 9 },
    150,
  ],
  [
    'the account has tiers',
    {
      copies: 3,
      account: {
        storage: 83,
        limits: { max_storage: 0 },
        tiers: {
          R1: { storage: 50, limits: { max_storage: 55 } },
          R3: { storage: 33, limits: { max_storage: 100 } },
        },
      },
    },
    270,
  ],
  ['a server was full sooner', { setting: 50, refusedAt: 20 }, 20],
])("Hookjet's share when %s", (_, facts, share) => {
  expect(storageShare({ ...alone, ...facts })).toBe(share);
});
