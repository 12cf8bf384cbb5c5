export * from './fields';
export { type BulkRoute, createHttpAdapter } from './http-adapter';
export { InputPipe, readInput } from './input-pipe';
export { ManagementHooks } from './management-hooks';
export { Answers, serveOpenApi } from './openapi';
export { pageById } from './page-by-id';
export * from './paging';
export * from './problem';
export { ProblemFilter, sendProblem } from './problem-filter';
