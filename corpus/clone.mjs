import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const BLOBS_AT_ONCE = 500;

export const folderNameOf = (source) => source.replace('/', '+');

/** A local clone, bare or not. Only its objects are read: a checkout would write links and run filters. */
export class Clone {
  constructor(clones, source) {
    this.folder = join(clones, folderNameOf(source));
    this.gitFolder = [join(this.folder, '.git'), this.folder].find(existsSync);
  }

  #run(args, input) {
    const run = spawnSync('git', [`--git-dir=${this.gitFolder}`, ...args], { input, maxBuffer: 2 ** 31 - 1 });
    if (run.error) throw new Error(`git could not read ${this.folder}: ${run.error.message}`);
    return run;
  }

  #output(args, input) {
    const { status, stdout, stderr } = this.#run(args, input);
    if (status !== 0) throw new Error(`git could not read ${this.folder}: ${stderr.toString().trim()}`);
    return stdout;
  }

  has(commit) {
    return this.#run(['cat-file', '-e', `${commit}^{commit}`]).status === 0;
  }

  /** By path, the blob of each ordinary file. Links and submodules are left out. */
  filesAt(commit) {
    const entries = this.#output(['ls-tree', '-rz', commit]).toString().split('\0');
    const files = new Map();
    for (const entry of entries) {
      const [, blob, path] = /^100\d{3} blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      if (blob) files.set(path, blob);
    }
    return files;
  }

  /** Each of these with the `bytes` of its `blob`, which are undefined where the clone lacks them. */
  *withBytes(wanted) {
    for (let first = 0; first < wanted.length; first += BLOBS_AT_ONCE) {
      const batch = wanted.slice(first, first + BLOBS_AT_ONCE);
      const answers = this.#output(
        ['cat-file', '--batch=%(objectsize)'],
        batch.map(({ blob }) => `${blob}\n`).join(''),
      );
      let at = 0;
      for (const one of batch) {
        const start = answers.indexOf('\n', at) + 1;
        const size = Number(answers.toString('latin1', at, start));
        const absent = Number.isNaN(size);
        yield { ...one, bytes: absent ? undefined : answers.subarray(start, start + size) };
        at = absent ? start : start + size + 1;
      }
    }
  }
}
