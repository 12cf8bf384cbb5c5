export * from './endpoints';
export { ManagementModule } from './management.module';
