export * from '../../support';
export * from './account';
export * from './secure-receiver';
