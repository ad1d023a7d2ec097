/** `data` is JSON, YAML and their kind; `code` is any language without a name here. */
export type Language = 'markdown' | 'markup' | 'shell' | 'python' | 'javascript' | 'powershell' | 'data' | 'code';

const NAMES: Record<Language, string> = {
  markdown: 'md markdown mdx mdc txt text plaintext rst adoc prompt',
  markup: 'html htm xhtml svg xml xsd plist rels vue svelte',
  shell:
    'sh bash zsh ksh dash fish shell console terminal shellscript shell-session command bashrc zshrc profile envrc',
  python: 'py python python2 python3 py3 pyw pth ipython uv',
  javascript: 'js javascript mjs cjs jsx ts typescript mts cts tsx node nodejs bun deno',
  powershell: 'ps1 psm1 psd1 powershell pwsh ps bat cmd batch vbs',
  data: 'json jsonc json5 jsonl yaml yml toml ini cfg conf csv tsv env properties lock ipynb npmrc service',
  code: 'go rs rust rb ruby php pl perl lua c h cpp cc cs csharp java kt kotlin swift r sql css scss tex sol solidity applescript scpt dockerfile makefile mk tf hcl gradle',
};

const BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([language, names]) => names.split(' ').map((name) => [name, language as Language])),
);

const TELLTALES: readonly (readonly [Language, RegExp])[] = [
  [
    'python',
    /^(?:import [\w.]+(?: as \w+)?(?:, ?[\w.]+)*(?:;|$)|from [\w.]+ import |def \w+\(.*:$)|\b(?:os\.(?:system|popen|environ)|__import__|subprocess\.\w+|requests\.(?:get|post))[(.[]/m,
  ],
  ['javascript', /^(?:const|let|var) [\w{[].*=|^import .* from ["']|\brequire\(["']|^(?:await )?fetch\(/m],
  ['powershell', /\b(?:Invoke|New|Get|Set|Start|Add)-[A-Z][a-z]+|^@echo off/],
];

/** The language that an extension, a fence's label or an interpreter stands for. */
export function languageNamed(name: string): Language | undefined {
  return BY_NAME.get(name.toLowerCase());
}

/** For text that carries no label. Undefined when nothing in its opening gives it away. */
export function guessLanguage(text: string): Language | undefined {
  const interpreter = /^#! ?\S*\/(?:env +(?:-\S+ +)?)?([a-z]+)/.exec(text.slice(0, 200))?.[1];
  if (interpreter) return languageNamed(interpreter) ?? 'code';
  const opening = text.slice(0, 2000);
  return TELLTALES.find(([, telltale]) => telltale.test(opening))?.[0];
}

/** A shebang outranks the name, since it decides how the file runs. An agent reads a Markdown file whatever it begins with. */
export function languageOf(path: string, text: string): Language {
  const named = languageNamed(/[^./]*$/.exec(path.slice(-40))?.[0] ?? '');
  if (named && !text.startsWith('#!')) return named;
  return /\.md$/i.test(path) && text.includes('```') ? 'markdown' : (guessLanguage(text) ?? 'markdown');
}
