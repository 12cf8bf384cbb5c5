export { CreateKey, newKey, tokenHashOf } from './key-fields';
export { KeysModule } from './keys.module';
export { requireScopesUsed } from './scopes';
