export { CreateKey, newKey } from './key-fields';
export { KeysModule } from './keys.module';
