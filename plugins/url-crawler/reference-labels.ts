const REACH = 300;
const DEFINITION = /(?:^|\n) {0,3}\[([^[\]\n]{1,100})\]:\s*<?$/;

/** The label of Markdown's `[label]: address`, from the text above the address. */
export const labelDefinedBy = (above: string): string | undefined => DEFINITION.exec(above.slice(-REACH))?.[1];
