export { Budget, type Share, type Waiter } from './budget';
export { costOf } from './cost';
export { Shares } from './shares';
export { Semaphores } from './semaphores';
