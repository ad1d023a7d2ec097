import { jsonc } from '../lazy-libraries.js';

const OPTIONS = { allowTrailingComma: true };

/** JSON as agents and editors read it, with comments and trailing commas. After a fault, it gives what could be read. */
export const readJsonc = (text: string): unknown => jsonc().parse(text, [], OPTIONS);

/** The entries of the object under a top-level key, each with the offset of its name. */
export function jsonEntries(text: string, key: string): { key: string; value: unknown; offset: number }[] {
  const root = jsonc().parseTree(text, [], OPTIONS);
  const object = root && jsonc().findNodeAtLocation(root, [key]);
  if (object?.type !== 'object') return [];
  return (object.children ?? []).map(({ children: [name, field] = [], offset }) => ({
    key: String(name?.value),
    value: field?.value,
    offset,
  }));
}
