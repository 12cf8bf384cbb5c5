export { rebuildLog, WorkerModule } from '@hookjet/worker';
