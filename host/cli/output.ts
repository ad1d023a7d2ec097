import { accessSync, constants, createWriteStream, lstatSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { wantsColour } from '../../config/environment.js';
import { InputError } from '../../core/input-error.js';
import { rootAbove, wayDown } from '../../core/paths.js';
import type { Medium } from '../../core/reports/text/page.js';

/** Longer lines are hard to read, however wide the terminal. */
const WIDEST = 110;
const PLAIN: Medium = { width: 100, colour: false };

function unwritable(name: string, error: NodeJS.ErrnoException): InputError {
  const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
  return new InputError('invalid', `cannot write ${name}: ${cause}`, { cause: error });
}

/** A pull request or a download can put a link where a report is known to go, and so have any file overwritten. */
function isPlantedLink(file: string, inputs: readonly string[]): boolean {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  const path = resolve(file);
  return rootAbove(dirname(path)) !== undefined || inputs.some((input) => wayDown(input, path) !== undefined);
}

export function checkWritable(file: string, inputs: readonly string[]): void {
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory() || file.endsWith('/')) throw new Error('it is a folder');
    if (inputs.some((input) => resolve(input) === resolve(file))) throw new Error('it is being scanned');
    if (isPlantedLink(file, inputs)) throw new Error('it is a link in a repository or a scanned folder');
    accessSync(existing ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw unwritable(file, error as NodeJS.ErrnoException);
  }
}

/** Where results go. A file is checked at once but opened by the first write, so a run with no result leaves it alone. */
export class Output {
  readonly medium: Medium;
  readonly terminal: boolean;
  /** The reader has gone, as `head` does when it has enough. */
  closed = false;
  private stream: Writable | undefined;
  private readonly file: string | undefined;

  constructor(destination = '-', inputs: readonly string[] = []) {
    this.file = destination === '-' ? undefined : destination;
    if (this.file !== undefined) checkWritable(this.file, inputs);
    const { stdout } = process;
    this.terminal = this.file === undefined && stdout.isTTY;
    this.medium = this.terminal
      ? { width: Math.min(stdout.columns || 80, WIDEST), colour: wantsColour(stdout) }
      : PLAIN;
  }

  /** Resolves when the system has the text, so a slow reader slows the scan and nothing piles up or is cut off. */
  async write(text: string): Promise<void> {
    if (text !== '') await this.send(text);
  }

  /** The last write. It makes the file even for an empty result, so that no earlier run's stays in its place. */
  finish(text: string): Promise<void> {
    return this.file === undefined ? this.write(text) : this.send(text);
  }

  private async send(text: string): Promise<void> {
    if (this.closed) return;
    // Each write hears of its own failure; the listener only keeps that from being thrown a second time.
    this.stream ??= this.file === undefined ? process.stdout : createWriteStream(this.file).on('error', () => {});
    const { stream } = this;
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => stream.write(text, done));
    if (error?.code === 'EPIPE') this.closed = true;
    else if (error) throw unwritable(this.file ?? 'to standard output', error);
  }
}
