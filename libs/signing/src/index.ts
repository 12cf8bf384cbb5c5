export { headerNames, signedHeaders, type SigningRequest } from './headers';
export { type Algorithm, checkSecret, newSecret, publicKeyOf, type SigningKeys } from './secret';
export { verifyRequest } from './verify';
