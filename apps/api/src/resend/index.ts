export { ResendModule } from './resend.module';
export { ResendService } from './resend.service';
export { requireSendable } from './sendable';
export { TestResult, TestSender } from './test-sender';
