/** The literal opening of each top-level alternative of a pattern, in lower case and up to its first space. */
export function keywordsOf(alternatives: string): string[] {
  let outline = alternatives.replace(/\\([^a-z])|\\[a-z]|\[[^\]]*\]/gi, (token, escaped?: string) =>
    escaped ? `%${escaped.charCodeAt(0)};` : `(${token.length})`,
  );
  for (let shorter = ''; shorter !== outline; )
    [shorter, outline] = [outline, outline.replace(/\([^()]*\)[?*]?/g, '\0')];
  return outline
    .split('|')
    .map((alternative) =>
      (/^(?:%\d+;|[^\0 .?*+{%])*(?![?*])/.exec(alternative)?.[0] ?? '')
        .replace(/%(\d+);/g, (_all, code: string) => String.fromCharCode(Number(code)))
        .toLowerCase(),
    );
}

interface TrieNode<Entry> {
  readonly next: Map<number, TrieNode<Entry>>;
  readonly entries: Entry[];
}

const lowerCase = (code: number) => (code >= 65 && code <= 90 ? code + 32 : code);
const isLetter = (code: number) => code >= 97 && code <= 122;

/** Finds every rule's keywords in one pass. A keyword matches where a word begins with it, in either case. */
export class KeywordIndex<Entry> {
  readonly #root: TrieNode<Entry> = { next: new Map(), entries: [] };
  /** Whether any keyword opens with these two characters, hashed: most positions stop here. */
  readonly #openings = new Uint8Array(65_536);

  add(keyword: string, entry: Entry): void {
    let node = this.#root;
    for (let at = 0; at < keyword.length; at++) {
      const next = node.next.get(keyword.charCodeAt(at)) ?? { next: new Map(), entries: [] };
      node.next.set(keyword.charCodeAt(at), next);
      node = next;
    }
    if (!node.entries.includes(entry)) node.entries.push(entry);
    this.#openings[((keyword.charCodeAt(0) << 7) ^ keyword.charCodeAt(1)) & 0xffff] = 1;
  }

  /** Calls `found` in the order of the text. */
  search(text: string, found: (entries: readonly Entry[], offset: number) => void): void {
    let inWord = false;
    for (let start = 0; start < text.length - 1; start++) {
      const first = lowerCase(text.charCodeAt(start));
      const continues = inWord;
      inWord = isLetter(first);
      if (continues && inWord) continue;
      if (!this.#openings[((first << 7) ^ lowerCase(text.charCodeAt(start + 1))) & 0xffff]) continue;
      let node = this.#root.next.get(first);
      for (let at = start + 1; node; at++) {
        if (node.entries.length > 0) found(node.entries, start);
        node = node.next.get(lowerCase(text.charCodeAt(at)));
      }
    }
  }
}
