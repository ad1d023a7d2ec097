export const code = (text) => `\`${text}\``;

const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

export const table = (header, rows) => [row(header), `|${'---|'.repeat(header.length)}`, ...rows.map(row)].join('\n');

/** Plain text, such as a rule's title, that must not be read as Markdown. */
export const literal = (text) => text.replace(/[\\`*<[~]|(?<!\w)_/g, '\\$&');

export const page = (title, source, blocks) =>
  `${[`<!-- Written by "npm run docs" from ${source}. Edit the source, not this page. -->`, `# ${title}`, ...blocks]
    .filter(Boolean)
    .join('\n\n')}\n`;
