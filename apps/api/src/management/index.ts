export * from './endpoints';
export { ManagementModule } from './management.module';
export { describeProfiles } from './profiles/profile-schema';
export { type Audited, changesBetween } from './audit/field-changes';
export { profileChanges } from './profiles/profile-changes';
export type { ProfileOutcome, ProfilePlan } from './profiles/profile-plan';
export { ProfilesService } from './profiles/profiles.service';
export { holdProfiles } from './profiles/stored-profiles';
