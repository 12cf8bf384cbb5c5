export { ApplyModule } from './apply.module';
