export { HttpSender } from './http-sender';
export type { Answer, Sender, Sending } from './sender';
export { SenderModule } from './sender.module';
