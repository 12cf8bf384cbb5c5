export { CreateKey, newKey, requireScopesUsed, tokenHashOf } from './key-fields';
