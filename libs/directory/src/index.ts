export { type BlockFacts, blockOf } from './block';
export { type Change, Changes } from './changes';
export { Directory, DirectoryUnavailable } from './directory';
export { DirectoryModule } from './directory.module';
export { type Acceptance, EarlierRouting } from './earlier-routing';
export { openSecrets, sealSecrets } from './endpoint-secrets';
export { Pairing } from './pairing';
export type { ProducerGrant } from './shared-cache';
export type * from './snapshot';
