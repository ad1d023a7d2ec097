const PLAIN = /^[\w@%+=:,./-]+$/;

export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** The text as one word of a shell's command. What `plain` matches goes without quotation marks. */
export const shellWord = (text: string, plain = PLAIN): string => (plain.test(text) ? text : singleQuoted(text));
