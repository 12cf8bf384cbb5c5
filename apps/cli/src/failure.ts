/** Something the person at the terminal can mend: shown as its message alone, with exit code 1. */
export class Failure extends Error {}
