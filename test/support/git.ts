import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLEAN_ENV } from './svc.js';
import { tempFolder } from './temp-folder.js';

const AUTHOR = ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', '-c', 'protocol.file.allow=always'];

/** A repository for one test, with `files` committed on `main` and the branch `change` checked out. */
export function repository(files) {
  const root = tempFolder();
  const git = (...args) =>
    execFileSync('git', [...AUTHOR, ...args], { cwd: root, env: CLEAN_ENV, encoding: 'utf8', stdio: 'pipe' }).trim();
  /** Each value is a file's content, `{ link: destination }`, or null to delete it. */
  const write = (changes) => {
    for (const [path, content] of Object.entries(changes)) {
      const location = join(root, path);
      rmSync(location, { recursive: true, force: true });
      if (content === null) continue;
      mkdirSync(dirname(location), { recursive: true });
      if (typeof content.link === 'string') symlinkSync(content.link, location);
      else writeFileSync(location, content);
    }
  };
  const commit = (changes = {}) => {
    write(changes);
    git('add', '--all', '--force');
    git('commit', '--quiet', '--allow-empty', '--message', 'Change');
    return git('rev-parse', 'HEAD');
  };
  git('init', '--quiet', '--initial-branch', 'main');
  const base = commit(files);
  git('switch', '--quiet', '--create', 'change');
  return { root, base, git, write, commit };
}
