export { headerNames, signedHeaders, type SigningRequest } from './headers';
export {
  type Algorithm,
  checkSecret,
  hmacKeyOf,
  newSecret,
  type PreviousSecret,
  publicKeyOf,
  type SigningKeys,
} from './secret';
export { verifyRequest } from './verify';
