export * from './endpoints';
export { ManagementModule } from './management.module';
export { describeProfiles } from './profiles/profile-schema';
export { type Audited, changesBetween } from './audit/field-changes';
