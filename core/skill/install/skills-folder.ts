import fs from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { isEntryName } from '../from-files.js';
import { causeOf, targetError } from '../member.js';
import type { Package } from './package.js';

type Move = readonly [from: string, to: string];

const STAGE = /^\.svc-install-(\d+)-/;
const OLD = 'old-';

const statusOf = (path: string) => fs.lstatSync(path, { throwIfNoEntry: false });
const entriesIn = (path: string) => (statusOf(path)?.isDirectory() ? fs.readdirSync(path).filter(isEntryName) : []);

/** Whether an older version lies here. Throws when something does that an install must not replace. */
export function holdsOldVersion(path: string): boolean {
  const status = statusOf(path);
  if (!status) return false;
  const refuse = (what: string) =>
    targetError('invalid', path, `it is ${what}, so it is not replaced; move it away or use --name`);
  if (status.isSymbolicLink()) throw refuse('a link');
  if (entriesIn(path).length === 0) throw refuse('no skill');
  if (statusOf(join(path, '.git'))) throw refuse('a Git checkout');
  return true;
}

/** Writes a skill that no agent loads yet, as each SKILL.md waits under another name. Gives the moves that complete it. */
async function stage({ files, links, folders }: Package, top: string, signal: AbortSignal): Promise<Move[]> {
  const moves: Move[] = [];
  const waitingPlace = (path: string) => {
    if (!isEntryName(basename(path))) return join(top, path);
    const place = `${top}-entry-${moves.length}`;
    moves.push([place, join(top, path)]);
    return place;
  };
  // Every folder comes before any link and nothing is overwritten, so no write can pass through a link.
  for (const folder of ['', ...folders]) fs.mkdirSync(join(top, folder));
  for (const { path, bytes, executable } of files) {
    await writeFile(waitingPlace(path), bytes, { flag: 'wx', mode: executable ? 0o755 : 0o644, flush: true, signal });
  }
  for (const { path, to } of links) {
    fs.symlinkSync(relative(dirname(join(top, path)), join(top, to)) || '.', waitingPlace(path));
  }
  return moves;
}

/** All or none. It never yields, so a signal's handler runs before or after it. */
function moveAll(moves: readonly Move[]): void {
  const made: Move[] = [];
  try {
    for (const [from, to] of moves) {
      if (statusOf(to)) throw new Error(`two things would be named ${basename(to)}`);
      fs.renameSync(from, to);
      made.push([from, to]);
    }
  } catch (error) {
    for (const [from, to] of made.reverse()) fs.renameSync(to, from);
    throw error;
  }
}

/** Puts back an old version whose successor never arrived, and removes the rest, each SKILL.md first. */
function clearStage(place: string): void {
  for (const name of fs.readdirSync(place)) {
    const held = join(place, name);
    const home = join(dirname(place), name.slice(OLD.length));
    const entries = entriesIn(held);
    if (name.startsWith(OLD) && entries.length > 0 && !statusOf(home)) fs.renameSync(held, home);
    else for (const entry of entries) fs.rmSync(join(held, entry), { recursive: true });
  }
  fs.rmSync(place, { recursive: true });
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Clears up after installs that were killed outright. */
export function recover(folder: string): void {
  if (!fs.existsSync(folder)) return;
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const pid = STAGE.exec(entry.name)?.[1];
    if (pid && entry.isDirectory() && !isRunning(Number(pid))) clearStage(join(folder, entry.name));
  }
}

/** Installs all of the packages or none. The stage lies in the folder itself, since only there is a rename sure to work. */
export async function writePackages(
  packages: readonly Package[],
  folder: string,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<void> {
  let place: string | undefined;
  try {
    fs.mkdirSync(folder, { recursive: true });
    place = fs.mkdtempSync(join(folder, `.svc-install-${process.pid}-`));
    const moves: Move[] = [];
    for (const [index, bundle] of packages.entries()) {
      const [top, home] = [join(place, `new-${index}`), join(folder, bundle.name)];
      moves.push(...(await stage(bundle, top, signal)));
      if (holdsOldVersion(home)) moves.push([home, join(place, OLD + bundle.name)]);
      moves.push([top, home]);
    }
    signal.throwIfAborted();
    moveAll(moves);
  } catch (error) {
    throw targetError('invalid', folder, `nothing was installed: ${signal.aborted ? 'interrupted' : causeOf(error)}`);
  } finally {
    try {
      if (place) clearStage(place);
    } catch (error) {
      warn(`${place} could not be removed: ${causeOf(error)}`);
    }
  }
}
