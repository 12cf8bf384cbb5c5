export { ApiModule, configureApi } from './api.module';
export { createHttpAdapter } from './http';
