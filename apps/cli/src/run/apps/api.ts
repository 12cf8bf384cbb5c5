export { ApiModule, configureApi, createHttpAdapter, rebuildLog } from '@hookjet/api';
