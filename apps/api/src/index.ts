export { ApiModule } from './api.module';
export { configureApi } from './configure-api';
export { createHttpAdapter } from './http';
export { rebuildLog } from './log';
