export { AccessControl } from './access-control';
export {
  Access,
  CurrentActor,
  CurrentCaller,
  CurrentOperator,
  type GuardedRequest,
} from './access-rule';
export { AccessModule } from './access.module';
export {
  Authenticator,
  chosenProfile,
  profileNamed,
  requireKeyring,
  type TokenKind,
} from './authenticator';
export * from './caller';
export { ConsoleSessions, SESSION_COOKIE } from './console-sessions';
export { type HeaderReader, readerOf } from './credentials';
export { KeyUses } from './key-uses';
export { type Operator, OPERATOR_KEY_PREFIX, Operators } from './operators';
export { may, requireRight, type Right, RIGHTS, whyRoleMayNot } from './roles';
