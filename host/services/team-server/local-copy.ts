import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stateFolder } from '../../../config/environment.js';
import { sha256Of } from '../../../core/digest.js';
import type { Attributed, Intelligence, IntelRevision } from '../../../core/intel/intelligence.js';
import { isExpired, type Publisher, type Signature } from '../../../core/intel/model.js';
import { CopyFile } from '../../../core/store/copy-file.js';
import {
  type CopyPosition,
  type CopyUpdate,
  type Judgement,
  PATTERN_KEY,
  type PartsUpdate,
  publisherKey,
  START,
  type TeamRules,
} from '../../../core/team/copy.js';
import { keysOf, type Ruling, type Standing, type Terms } from '../../../core/team/ruling.js';
import { termsRevision } from '../../../core/team/standing.js';
import { type CopyState, isCopyState, isStanding, isTeamRules } from './answers.validator.js';

/** Writing waits for the disk, and the hook asks before every skill. */
const RECONFIRM_MS = 60_000;
const NEVER_FETCHED: CopyState = { ...START, intelligence: null, checked_at: 0, behind: true };

const judgementKey = (contentHash: string) => `judgement:${contentHash}`;
const rulingKey = (id: string) => `ruling:${id}`;
const indexKey = (key: string) => `ruled:${key}`;

/** An approval is large, so it is held once and its keys lead to it. */
const partOf = (ruling: Ruling) => ({
  name: rulingKey(ruling.id),
  records: [
    { key: rulingKey(ruling.id), value: ruling },
    ...keysOf(ruling).map((key) => ({ key: indexKey(key), value: ruling.id })),
  ],
});

/** This machine's copy of one server's rules, intelligence, judgements, policy and rulings. Any method may throw `DamagedCopy`. */
export class LocalCopy {
  readonly #file: CopyFile;

  constructor(address: string) {
    const name = sha256Of(address).slice(0, 16);
    this.#file = new CopyFile(join(stateFolder(), 'servers', `${name}.db`));
  }

  get wasDamaged(): boolean {
    return this.#file.discarded;
  }

  state(): CopyState {
    const state = this.#file.section('state') ?? NEVER_FETCHED;
    return isCopyState(state) ? state : this.#file.discard();
  }

  position(): CopyPosition {
    const { rules, judged_until, terms, ruled_until } = this.state();
    // Reading them finds damage while the server is in reach, and can send them again.
    this.standing([]);
    return { rules, judged_until, terms, ruled_until };
  }

  rules(): TeamRules {
    const rules = this.#file.section('rules');
    return isTeamRules(rules) ? rules : this.#file.discard();
  }

  /** The policy, and the rulings under these keys. Undefined until the server has given one. */
  standing(keys: readonly string[]): Standing | undefined {
    return this.#file.atOneMoment(() => {
      const revision = this.state().terms;
      if (revision === START.terms) return undefined;
      const terms = Object(this.#file.section('terms')) as Terms;
      const ids = [...new Set(this.#file.records(keys.map(indexKey)).map(String))];
      const rulings = this.#file.records(ids.map(rulingKey));
      const standing = { ...terms, rulings };
      const isWhole = termsRevision(terms) === revision && rulings.length === ids.length;
      return isWhole && isStanding(standing) ? standing : this.#file.discard();
    });
  }

  digests(): Record<string, string> {
    return this.#file.digests();
  }

  judgements(contentHashes: readonly string[]): Judgement[] {
    return this.#file.records(contentHashes.map(judgementKey)) as Judgement[];
  }

  intelligence(revision: IntelRevision): Intelligence {
    const signatures = async (keys: readonly string[]) =>
      (this.#file.records(keys) as Attributed<Signature>[]).filter((signature) => !isExpired(signature, Date.now()));
    return {
      revision: async () => revision,
      lookup: signatures,
      patterns: () => signatures([PATTERN_KEY]),
      publishers: async (handles) => this.#file.records(handles.map(publisherKey)) as Attributed<Publisher>[],
    };
  }

  /** `intelligence` is the server's revision when it gave the update. */
  takeUpdate(update: CopyUpdate, intelligence: IntelRevision): void {
    const { rules, terms, judgements, judged_until, more } = update;
    const before = this.state();
    // Another process may have gone further meanwhile, and an older change must not undo what it took.
    const rulings = update.rulings?.from === before.ruled_until ? update.rulings : undefined;
    const ruled_until = rulings?.until ?? before.ruled_until;
    const behind = more || before.intelligence?.id !== intelligence.id;
    // A source's age can change while the revision does not. It counts only for what the copy already holds.
    const held = before.intelligence?.id === intelligence.id ? intelligence : before.intelligence;
    const isAsOld = isDeepStrictEqual(held, before.intelligence);
    const isRuledAlike = !terms && ruled_until === before.ruled_until;
    const unchanged = isRuledAlike && !rules && judgements.length === 0 && !behind && !before.behind && isAsOld;
    if (unchanged && Math.abs(Date.now() - before.checked_at) < RECONFIRM_MS) return;
    const state = {
      ...before,
      intelligence: held,
      rules: rules?.revision ?? before.rules,
      judged_until,
      behind,
      terms: terms ? termsRevision(terms) : before.terms,
      ruled_until,
      checked_at: Date.now(),
    };
    this.#file.write({
      sections: { state, ...(rules && { rules }), ...(terms && { terms }) },
      drop: [...(rules ? [judgementKey('*')] : []), ...(rulings?.afresh ? [rulingKey('*')] : [])],
      parts: [
        ...judgements.map((value) => {
          const key = judgementKey(value.content_hash);
          return { name: `${key}:${value.layer}:${value.reading}`, records: [{ key, value }] };
        }),
        ...(rulings?.added ?? []).map(partOf),
        ...(rulings?.gone ?? []).map((id) => ({ name: rulingKey(id), records: [] })),
      ],
    });
  }

  /** Only once the judgements are all here, since the last of the parts makes the copy whole. */
  takeParts({ intelligence, parts, gone, more }: PartsUpdate): void {
    const before = this.state();
    // Until the last part it matches no revision, and what it holds still blocks.
    const state = { ...before, intelligence: more ? { ...intelligence, id: '' } : intelligence, behind: more };
    this.#file.write({ sections: { state }, parts, drop: gone });
  }

  close(): void {
    this.#file.close();
  }
}
