export { audit } from './audit';
export { AuditController } from './audit.controller';
