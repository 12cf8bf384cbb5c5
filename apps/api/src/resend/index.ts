export { ResendModule } from './resend.module';
export { ResendService } from './resend.service';
export { TestResult, TestSender } from './test-sender';
