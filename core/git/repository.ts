import { dirname, resolve } from 'node:path';
import { InputError } from '../input-error.js';
import { childProcess } from '../lazy-libraries.js';
import { rootAbove, wayDown } from '../paths.js';

/** A Git hook is given these, and they would point every call at its repository, a submodule's calls too. */
const PLACE_VARIABLE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|CONFIG)$/;
/** A partial clone fetches what it lacks, through whatever program its remote names. */
const NO_TRANSPORT = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' };
const GUARDS = ['--no-replace-objects', '--literal-pathspecs', '-c', 'core.fsmonitor=false'];
const DEEPEN = 'This clone is shallow: run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0"';

/** A working tree that may be hostile. Callers use only Git's plumbing, which runs no hook, pager or diff driver. */
export class Repository {
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly root: string,
    private readonly inherited: Readonly<NodeJS.ProcessEnv>,
  ) {
    const kept = Object.entries(inherited).filter(([name]) => !PLACE_VARIABLE.test(name));
    this.env = { ...Object.fromEntries(kept), ...NO_TRANSPORT };
    this.disableFilters();
  }

  /** The one we stand in, if the target lies in it, and otherwise the target's own. */
  static around(target: string, env: Readonly<NodeJS.ProcessEnv>): Repository {
    const here = rootAbove(process.cwd());
    const root = here !== undefined && wayDown(here, resolve(target)) !== undefined ? here : rootAbove(resolve(target));
    if (root === undefined) throw new InputError('invalid', `${target} is not in a Git repository`);
    return new Repository(root, env);
  }

  submodule(root: string): Repository {
    return new Repository(root, this.inherited);
  }

  /** What Git printed. Status 1 means "none" to each command that we use. */
  bytes(args: readonly string[], input = ''): Buffer {
    const { error, status, stdout, stderr } = childProcess().spawnSync(
      'git',
      ['-C', this.root, `--work-tree=${this.root}`, ...GUARDS, ...args],
      // Windows looks for a program in the working directory first.
      { cwd: dirname(process.execPath), env: this.env, input, maxBuffer: Infinity },
    );
    if (status === 0 || (status === 1 && stdout.length === 0)) return stdout;
    const cause = status === null ? `cannot run git: ${error?.message}` : stderr.toString().trim().split('\n')[0];
    throw new InputError('invalid', `${this.root}: ${cause}`, { cause: error });
  }

  /** The records of a command that was given `-z`. */
  records(args: readonly string[]): string[] {
    return this.bytes(args).toString().split('\0').slice(0, -1);
  }

  commit(ref: string): string {
    if (ref === '' || ref.startsWith('-')) throw new InputError('invalid', `"${ref}" is not the name of a commit`);
    const commit = this.line(['rev-parse', '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`]);
    if (/^[\da-f]+$/.test(commit)) return commit;
    throw this.lacks(`${this.root} has no commit "${ref}"`);
  }

  mergeBase(ref: string): string {
    const base = this.line(['merge-base', this.commit(ref), this.commit('HEAD')]);
    if (base === '') throw this.lacks(`"${ref}" and HEAD have no commit in common`);
    return base;
  }

  private line(args: readonly string[]): string {
    return this.bytes(args).toString().trim();
  }

  private lacks(fault: string): InputError {
    const shallow = this.line(['rev-parse', '--is-shallow-repository']) === 'true';
    return new InputError('missing', shallow ? `${fault}. ${DEEPEN}` : fault);
  }

  /** Comparing a file runs its filter, and Git has no one switch for them. `-c` cannot take a name that holds `=`. */
  private disableFilters(): void {
    let count = Number(this.env.GIT_CONFIG_COUNT ?? 0);
    for (const key of this.records(['config', '-z', '--name-only', '--get-regexp', '^filter\\.'])) {
      if (key.includes('\ufffd')) throw new InputError('invalid', `${this.root}: a Git filter's name is not UTF-8`);
      this.env[`GIT_CONFIG_KEY_${count}`] = key;
      this.env[`GIT_CONFIG_VALUE_${count++}`] = '';
    }
    this.env.GIT_CONFIG_COUNT = String(count);
  }
}
