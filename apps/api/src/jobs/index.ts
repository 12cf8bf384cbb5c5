export { AnswersWithJob } from './answers-with-job';
export { JobStarter } from './job-starter';
export { DryRunView, JobView, SampledEvent, sampledEvent } from './job-views';
export { JobsModule } from './jobs.module';
export { fieldsOf, OperatorSelectionInput, SelectionInput } from './selection-input';
export { Selections } from './selections';
