const PLAIN = /^[\w@%+=:,./-]+$/;

/** The text as one word of a shell's command. What `plain` matches goes without quotation marks. */
export const shellWord = (text: string, plain = PLAIN): string =>
  plain.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
