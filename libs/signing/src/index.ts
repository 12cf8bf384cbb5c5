export { headerNames, sendsOldSignatures, signedHeaders, type SigningRequest } from './headers';
export {
  type Algorithm,
  checkSecret,
  endingOf,
  MIN_KEY_BYTES,
  trimSecret,
  hmacKeyOf,
  newSecret,
  type PreviousSecret,
  publicKeyOf,
  type SigningKeys,
  withSerials,
} from './secret';
export { verifyRequest } from './verify';
