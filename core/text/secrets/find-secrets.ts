import { mergedSpans, type Span } from '../line-index.js';
import { commandSecrets } from './commands.js';
import { credentialValues, isCredentialFile } from './credential-files.js';
import { encodedSecrets } from './encoded.js';
import { namedSecrets } from './named.js';
import { keyRows, knownShapes } from './shapes.js';
import { tableSecrets } from './tables.js';

function* written(text: string): Generator<Span> {
  for (const find of [knownShapes, keyRows, namedSecrets, commandSecrets, tableSecrets]) yield* find(text);
}

/** Where a text holds secrets, in order and with no overlap. It takes time in proportion to the text. */
export function findSecrets(text: string, file = ''): Span[] {
  const found = [...written(text), ...encodedSecrets(text, written)];
  return mergedSpans(isCredentialFile(file) ? [...found, ...credentialValues(text)] : found);
}
