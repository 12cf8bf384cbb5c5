export { ApiModule, configureApi, describeApi } from './api.module';
export { createHttpAdapter } from './http';
