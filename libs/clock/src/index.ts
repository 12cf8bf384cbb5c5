export { type Clock, sleep, systemClock, type Timer, within } from './clock';
