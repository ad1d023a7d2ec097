import { getSystemErrorMap } from 'node:util';
import { sha256Of } from '../digest.js';
import { InputError, type InputFault } from '../input-error.js';
import { maskedTarget, printable } from '../text/evidence.js';
import type { UnreadCause } from './skill.js';

interface Placed {
  /** With `/`, from the folder, archive or skill that lists it. */
  readonly path: string;
  /** The name that an archive gave it, when that name points out of the archive. */
  readonly escapingName?: string;
}

export interface FileMember extends Placed {
  readonly kind: 'file';
  readonly size: number;
  readonly executable?: boolean;
  /** Never more than `size` bytes. */
  read(): Uint8Array;
  /** The SHA-256, where it can be had without holding or unpacking the file. */
  hash?(): string;
}

export interface LinkMember extends Placed {
  readonly kind: 'link';
  readonly destination: string;
}

export interface UnreadMember extends Placed {
  readonly kind: 'unread';
  readonly cause: UnreadCause;
  readonly reason: string;
}

/** Something that a folder or an archive holds. It is listed first, so that budgets can decide what is read. */
export type Member = FileMember | LinkMember | UnreadMember;

export function fileMember(path: string, bytes: Uint8Array): FileMember {
  return {
    kind: 'file',
    path,
    size: bytes.length,
    read: () => bytes,
    hash: () => sha256Of(bytes),
  };
}

export const isExecutable = (mode: number): boolean => (mode & 0o100) !== 0;

export function unreadMember(path: string, cause: UnreadCause, reason: string): UnreadMember {
  return { kind: 'unread', path, cause, reason };
}

export function specialMember(path: string): UnreadMember {
  return unreadMember(path, 'special', 'a pipe, socket or device, which is never opened');
}

/** A system error's own message repeats the path and the call, so its description is used. */
export function causeOf(error: unknown): string {
  const { errno, syscall, message } = error as NodeJS.ErrnoException;
  return (syscall && errno && getSystemErrorMap().get(errno)?.[1]) || message;
}

/** A stranger chose the names in this message, and it goes to a terminal as one line. */
export class TargetError extends InputError {
  constructor(
    fault: InputFault,
    readonly target: string,
    cause: string,
  ) {
    super(fault, printable(`${maskedTarget(target)}: ${cause}`));
  }
}

export function targetError(fault: InputFault, target: string, cause: string): InputError {
  return new TargetError(fault, target, cause);
}

/** By code unit, so that the order is the same in every locale. */
export function comparePaths(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
