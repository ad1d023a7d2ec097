import type { Knex } from 'knex';
import { holding } from './rows.js';

/** It keeps an index entry small. A name is searched this far. */
const LONGEST = 200;
/** NUL and lone surrogates. They are not escaped, since a search would then find the letters of the escape. */
const UNSTORABLE = /[\0\p{Cs}]/gu;

/**
 * A name as a `search_name` column holds it. The databases fold letters differently, so neither is asked to. The trip
 * through upper case joins `ß` with `ss`, and the last step a final sigma with any other.
 */
export const searchName = (name: string): string =>
  name
    .slice(0, LONGEST)
    .replace(UNSTORABLE, ' ')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .normalize()
    .replaceAll('ς', 'σ');

export const nameHas = (db: Knex, text: string): Knex.Raw => holding(db, 'search_name', searchName(text));
