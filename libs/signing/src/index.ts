export { headerNames, signedHeaders, type SigningRequest } from './headers';
export {
  type Algorithm,
  checkSecret,
  MIN_KEY_BYTES,
  trimSecret,
  hmacKeyOf,
  newSecret,
  type PreviousSecret,
  publicKeyOf,
  type SigningKeys,
} from './secret';
export { verifyRequest } from './verify';
