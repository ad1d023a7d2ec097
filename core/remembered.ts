const MOST_REMEMBERED = 50_000;

/** Reads each text once, for as long as the memory stays within bounds. */
export function remembered<Reading>(
  read: (text: string) => Reading,
  most = MOST_REMEMBERED,
): (text: string) => Reading {
  const known = new Map<string, Reading>();
  return (text) => {
    const standing = known.get(text);
    if (standing !== undefined || known.has(text)) return standing as Reading;
    if (known.size >= most) known.clear();
    // V8 keeps a whole file in memory for the sake of one word that was cut from it. This makes a copy.
    const own = ` ${text}`.slice(1);
    const reading = read(own);
    known.set(own, reading);
    return reading;
  };
}
