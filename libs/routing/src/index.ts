export { type Match, Subscriptions } from './subscriptions';
export { fitsInPack, type View, Views } from './views';
