export { CompatModule } from './compat.module';
export { ProviderFilter } from './provider-filter';
