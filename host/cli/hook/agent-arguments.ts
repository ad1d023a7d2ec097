import { existsSync, readFileSync } from 'node:fs';
import { childProcess } from '../../../core/lazy-libraries.js';

interface Process {
  readonly parent: number;
  readonly words: readonly string[];
}

/** `ps` joins the arguments with spaces, which a folder's name may have too. */
const MOST_WORDS_IN_A_PATH = 8;

function fromProc(id: number): Process | undefined {
  try {
    const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]);
    return { parent, words: readFileSync(`/proc/${id}/cmdline`, 'utf8').split('\0') };
  } catch {
    // Another user's process may be hidden, and is not the agent.
    return undefined;
  }
}

function fromPs(): (id: number) => Process | undefined {
  const table = childProcess().execFileSync('/bin/ps', ['-Aww', '-o', 'pid=,ppid=,args='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  const rows = table.split('\n').map((row) => row.trim().split(/ +/));
  const byId = new Map(rows.map(([id, parent, ...words]) => [Number(id), { parent: Number(parent), words }]));
  return (id) => byId.get(id);
}

/** The command lines of the processes that started this one. The agent is among them, behind a shell or two. */
export function commandLinesAbove(): (readonly string[])[] {
  const find = existsSync('/proc/self/status') ? fromProc : existsSync('/bin/ps') ? fromPs() : () => undefined;
  const lines: (readonly string[])[] = [];
  for (let above = find(process.ppid); above; above = above.parent > 0 ? find(above.parent) : undefined) {
    lines.push(above.words);
  }
  return lines;
}

/** All that may be a value of the flag: each word up to the next flag, and each run of them. */
export function valuesOf(flag: string, line: readonly string[]): string[] {
  const words = line.flatMap((word) => (word.startsWith(`${flag}=`) ? [flag, word.slice(flag.length + 1)] : word));
  return words.flatMap((word, index) => {
    if (word !== flag) return [];
    const end = words.findIndex((later, at) => at > index + 1 && later.startsWith('-'));
    const values = words.slice(index + 1, end < 0 ? undefined : end).filter((value) => value !== '');
    return values.flatMap((_, from) =>
      values.slice(from, from + MOST_WORDS_IN_A_PATH).map((_, more, run) => run.slice(0, more + 1).join(' ')),
    );
  });
}
