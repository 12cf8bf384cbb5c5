export * from '../../support';
export * from './account';
export * from './receivers';
