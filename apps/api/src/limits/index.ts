export { LimitsModule } from './limits.module';
export { SharedLimits } from './shared-limits';
