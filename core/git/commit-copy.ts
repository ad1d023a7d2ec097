import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../input-error.js';
import { wayDown } from '../paths.js';
import type { Repository } from './repository.js';

/** `ID TYPE SIZE`, or for a link that leads to nothing in the commit, `WHY SIZE`. That many bytes follow. */
const HEADER = /^(?:[\da-f]+ (\w+)|symlink|dangling|loop|notdir) (\d+)$/;

/** Files of one commit, copied into a folder as they are asked for. No attribute or filter bears on them. */
export class CommitCopy {
  constructor(
    private readonly repository: Repository,
    private readonly commit: string,
    readonly folder: string,
  ) {}

  /** Copies those of these files that the commit has. Git follows links within the commit, so none is ever made. */
  addFiles(paths: readonly string[]): void {
    const names = paths.filter((path) => !/[\r\n]/.test(path));
    const questions = names.map((path) => `${this.commit}:${path}\n`).join('');
    const answers = this.repository.bytes(['cat-file', '--batch', '--follow-symlinks'], questions);
    const missing: string[] = [];
    let at = 0;
    for (const path of names) {
      const end = answers.indexOf('\n', at);
      const [, type, size] = HEADER.exec(answers.toString('utf8', at, end)) ?? [];
      at = end + 1;
      if (size === undefined) {
        missing.push(path);
        continue;
      }
      if (type === 'blob') this.write(path, answers.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    if (missing.length > 0) this.requireAbsent(missing);
  }

  addEverything(): void {
    this.addFiles(this.repository.records(['ls-tree', '-r', '-z', '--name-only', this.commit]));
  }

  /** A partial clone answers "missing" for a file that it has not fetched, and a policy must not lapse unnoticed. */
  private requireAbsent(paths: readonly string[]): void {
    const entries = this.repository.records(['ls-tree', '-z', this.commit, '--', ...paths]);
    const path = entries.find((entry) => entry.split(' ')[1] === 'blob')?.split('\t')[1];
    if (path) throw new InputError('missing', `this clone has not fetched ${path} of ${this.commit}`);
  }

  private write(path: string, bytes: Uint8Array): void {
    const file = join(this.folder, path);
    if (wayDown(this.folder, file) === undefined)
      throw new InputError('invalid', `${this.commit} holds the path ${path}`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
  }
}
