const TOKEN = /\\.|\[[^\]]*\]|[()|]/g;
const OPENING = /(?:\\[^a-zA-Z]|[^\\[()| .?*+{])*(?![?*])/y;

/** The literal opening of each top-level alternative of a pattern, in lower case and up to its first space. */
export function keywordsOf(alternatives: string): string[] {
  const starts = [0];
  let depth = 0;
  for (let token = TOKEN.exec(alternatives); token; token = TOKEN.exec(alternatives)) {
    if (token[0] === '|' && depth === 0) starts.push(TOKEN.lastIndex);
    else depth += Number(token[0] === '(') - Number(token[0] === ')');
  }
  return starts.map((start) => {
    OPENING.lastIndex = start;
    const opening = OPENING.exec(alternatives)?.[0] ?? '';
    return (opening.includes('\\') ? opening.replace(/\\(.)/g, '$1') : opening).toLowerCase();
  });
}

const lowerCase = (code: number) => (code >= 65 && code <= 90 ? code + 32 : code);
const isLetter = (code: number) => code >= 97 && code <= 122;

/** Finds every rule's keywords in one pass. A keyword matches where a word begins with it, in either case. */
export class KeywordIndex<Entry> {
  /** A trie whose nodes are numbers, the root 0. Rows of a table hold its ASCII edges, and a map the few others. */
  #ascii = new Uint16Array(4096 << 7);
  readonly #others = new Map<number, number>();
  readonly #entries: (Entry[] | undefined)[] = [undefined];

  add(keyword: string, entry: Entry): void {
    let node = 0;
    for (let at = 0; at < keyword.length; at++) {
      const code = keyword.charCodeAt(at);
      node = this.#next(node, code) || this.#grow(node, code);
    }
    const entries = this.#entries[node] ?? [];
    if (!entries.includes(entry)) entries.push(entry);
    this.#entries[node] = entries;
  }

  #next(node: number, code: number): number {
    return (code < 128 ? this.#ascii[(node << 7) | code] : this.#others.get((node << 16) | code)) ?? 0;
  }

  #grow(from: number, code: number): number {
    const node = this.#entries.push(undefined) - 1;
    if (node << 7 === this.#ascii.length) {
      const larger = new Uint16Array(4 * this.#ascii.length);
      larger.set(this.#ascii);
      this.#ascii = larger;
    }
    if (code < 128) this.#ascii[(from << 7) | code] = node;
    else this.#others.set((from << 16) | code, node);
    return node;
  }

  /** Calls `found` in the order of the text. */
  search(text: string, found: (entries: readonly Entry[], offset: number) => void): void {
    const { length } = text;
    let inWord = false;
    for (let start = 0; start < length - 1; start++) {
      const first = lowerCase(text.charCodeAt(start));
      const continues = inWord;
      inWord = isLetter(first);
      if (continues && inWord) continue;
      let node = this.#next(0, first);
      for (let at = start + 1; node !== 0; at++) {
        const entries = this.#entries[node];
        if (entries) found(entries, start);
        node = at < length ? this.#next(node, lowerCase(text.charCodeAt(at))) : 0;
      }
    }
  }
}
