import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folderNameOf } from '../../corpus/clone.mjs';

/** Where `npm run corpus` put the files of a source in text.tsv. */
export function textOf(corpus, source) {
  const folder = join(corpus, 'text', folderNameOf(source));
  if (!existsSync(folder))
    throw new Error(`${folder} is missing. \`npm run corpus\` unpacks it from a clone of ${source}`);
  return folder;
}
