export { FanoutModule } from '@hookjet/fanout';
