export { ApiModule, configureApi, createHttpAdapter } from '@hookjet/api';
