import { fairShare } from './lease-holder';

it.each([1, 2, 3, 5, 16, 20])('%i members share 16 slots evenly, with none left over', (count) => {
  const members = Array.from({ length: count }, (_, index) => `member-${index}`);
  const shares = members.map((member) => fairShare(16, members, member));
  expect(shares.reduce((sum, share) => sum + share)).toBe(16);
  expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
});

it('counts a member that the list does not show yet', () => {
  expect(fairShare(16, ['a'], 'b')).toBe(8);
});
