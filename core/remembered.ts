const MOST_REMEMBERED = 50_000;

/** Reads each text once, for as long as the memory stays within bounds. */
export function remembered<Reading>(
  read: (text: string) => Reading,
  most = MOST_REMEMBERED,
): (text: string) => Reading {
  const known = new Map<string, { readonly reading: Reading }>();
  return (text) => {
    if (known.size >= most) known.clear();
    const entry = known.get(text) ?? { reading: read(text) };
    known.set(text, entry);
    return entry.reading;
  };
}
