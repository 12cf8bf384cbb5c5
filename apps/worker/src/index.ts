export { rebuildLog } from './projection/rebuild';
export { WorkerModule } from './worker.module';
