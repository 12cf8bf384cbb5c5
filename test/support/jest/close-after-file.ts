import { closeEverything } from '../leftovers';

afterAll(closeEverything, 120_000);
