import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { accountAtHost } from '../core/account.js';
import { sha256Of } from '../core/digest.js';
import { InputError } from '../core/input-error.js';
import { DRAFT_ENDING, writeWhole } from '../core/write-whole.js';
import { stateFolder } from './environment.js';

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** What a home remembers between pushes. Each fact has a file, so pushes at once lose none. */
export class ThisMachine {
  readonly #folder = join(stateFolder(), 'machine');
  readonly #projects = join(this.#folder, 'projects');

  constructor() {
    mkdirSync(this.#projects, { recursive: true, mode: 0o700 });
  }

  id(): string {
    const file = join(this.#folder, 'id');
    try {
      // A link is refused where there is a file already, so of two first pushes both get one id.
      if (!existsSync(file)) writeWhole(file, randomUUID(), { place: linkSync });
    } catch (error) {
      if (!existsSync(file)) throw error;
    }
    const id = readFileSync(file, 'utf8').trim();
    if (UUID.test(id)) return id;
    throw new InputError('invalid', `${file} holds no machine's id. Delete it, and this reports as a new machine`);
  }

  /** One that is given stays for later pushes. */
  name(given?: string): string {
    const file = join(this.#folder, 'name');
    if (given !== undefined) writeWhole(file, given);
    return existsSync(file) ? readFileSync(file, 'utf8').trim() : accountAtHost();
  }

  /** This project and every one that was pushed from before. Those that are gone are forgotten. */
  projects(current: string): { readonly present: string[]; readonly gone: string[] } {
    writeWhole(join(this.#projects, sha256Of(current).slice(0, 16)), current);
    const [present, gone]: [string[], string[]] = [[], []];
    const names = readdirSync(this.#projects).filter((name) => !name.endsWith(DRAFT_ENDING));
    for (const file of names.map((name) => join(this.#projects, name))) {
      const project = readFileSync(file, 'utf8');
      if (statSync(project, { throwIfNoEntry: false })?.isDirectory()) present.push(project);
      else {
        gone.push(project);
        rmSync(file, { force: true });
      }
    }
    return { present: present.sort(), gone };
  }
}
