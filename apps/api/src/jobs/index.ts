export { AnswersWithJob } from './answers-with-job';
export { JobStarter } from './job-starter';
export {
  COUNTED_UNTIL,
  DryRunView,
  JobView,
  SampledEvent,
  sampledEvent,
  untilOf,
} from './job-views';
export { JobsModule } from './jobs.module';
export { fieldsOf, OperatorSelectionInput, SelectionInput } from './selection-input';
export { Selections } from './selections';
