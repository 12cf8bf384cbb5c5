export { closeEverything as default } from '../leftovers';
