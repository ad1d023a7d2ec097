import { createHash } from 'node:crypto';

/** As the launcher has it. */
const LONGEST_INDEX = 32_768;

/** A file from which the launcher reads single pieces. A piece may be missing. */
export function packOf(index, pieces) {
  let end = 0;
  const places = Array.from(pieces, (piece) => {
    end += piece?.length ?? 0;
    return piece && [end - piece.length, piece.length];
  });
  const head = `//${JSON.stringify({ ...index, places })}\n`;
  if (head.length > LONGEST_INDEX) throw new Error('The program has more parts than the launcher reads of its index');
  return Buffer.concat([Buffer.from(head), ...pieces.filter(Boolean)]);
}

/** `dist/program.js`, with one script for the parts that have the same group. */
export function programOf(parts, groupOf = (name) => name) {
  const groups = new Map();
  for (const part of parts) groups.set(groupOf(part.name), [...(groups.get(groupOf(part.name)) ?? []), part]);
  const scripts = [...groups.values()].map((group) =>
    Buffer.from(`({\n${group.map(({ name, code }) => `"${name}": ${code},\n`).join('')}});\n`),
  );
  const scriptOf = Object.fromEntries([...groups.values()].flatMap((group, at) => group.map(({ name }) => [name, at])));
  const digest = createHash('sha256').update(Buffer.concat(scripts)).digest('hex').slice(0, 32);
  return { digest, bytes: packOf({ digest, scriptOf }, scripts) };
}
