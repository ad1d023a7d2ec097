import { comparePaths } from '../skill/member.js';
import { safeText } from '../text/evidence.js';
import { ACT_KINDS, type Act, type ActDraft } from './act.js';

export const MAX_ACTS = 5000;
/** Why a file counts as unread. */
export const ACTS_CUT = `the skill has more than ${MAX_ACTS} acts, and not all of this file's are listed`;

function inOrder(a: ActDraft, b: ActDraft): number {
  return ACT_KINDS.indexOf(a.kind) - ACT_KINDS.indexOf(b.kind) || comparePaths(a.file, b.file) || a.line - b.line;
}

/** Two unknown values may be two different ones, so only those on one line are repeats. */
function identityInFile({ kind, value, what, file, line, from, consent, pinned, trigger }: ActDraft): string {
  return JSON.stringify([kind, value ?? line, what, file, from, consent, pinned, trigger]);
}

/** By kind and then by place, with the first of each that a file repeats. */
export function distinctActs<Item extends ActDraft>(acts: readonly Item[]): Item[] {
  const seen = new Set<string>();
  return acts.toSorted(inOrder).filter((act) => seen.size < seen.add(identityInFile(act)).size);
}

const shown = (text: string | null | undefined) => (text ? safeText(text) : null);

function complete({ kind, value, what, file, line, from, consent, pinned, trigger }: ActDraft): Act {
  return {
    kind,
    value: shown(value),
    what: shown(what),
    file,
    line,
    from,
    consent: consent ?? null,
    pinned: pinned ?? null,
    trigger: shown(trigger),
  };
}

/** One layer's acts, safe to show, and the files that have acts past the limit. */
export function completeActs(drafts: readonly ActDraft[]): { acts: Act[]; cut: string[] } {
  const all = distinctActs(drafts);
  const cut = new Set(all.slice(MAX_ACTS).map(({ file }) => file));
  return { acts: distinctActs(all.slice(0, MAX_ACTS).map(complete)), cut: [...cut] };
}
