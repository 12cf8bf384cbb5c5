export * from '../../support';
export * from './account';
export * from './gate';
export * from './secure-receiver';
