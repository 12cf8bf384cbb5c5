export { CompatModule, ProviderFilter } from './compat.module';
