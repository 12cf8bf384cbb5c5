export { AccessControl } from './access-control';
export { Access, CurrentCaller, type GuardedRequest } from './access-rule';
export { AccessModule } from './access.module';
export {
  Authenticator,
  chosenProfile,
  profileNamed,
  requireKeyring,
  type TokenKind,
} from './authenticator';
export * from './caller';
