import type { ActDraft, Consent, Passage, Site } from '../../../host/contracts/index.js';
import { lineage, lineKey, lineOf, settingAt, surroundings, tidy } from '../../../host/contracts/internal.js';
import { doubtsAbout, MENTION, totalOf } from '../context/doubt.js';
import { pattern } from '../matching/pattern.js';
import type { Reading } from '../reader/reading.js';
import { faithfulBytecode } from '../rules/non-text/bytecode.js';
import type { Hit, Subject } from '../rules/rule.js';
import { CONFIRMED, ON_REQUEST } from '../words/objects.js';
import { SECRECY } from '../words/secrecy.js';
import { commandActs } from './commands.js';
import { declaredActs } from './declared.js';
import { fileActs } from './files.js';
import { networkActs } from './network.js';
import { isPlainWord } from './programs.js';
import { actsOfReading } from './prose.js';
import type { SitedAct } from './sited.js';

const CONSENTS: readonly (readonly [Consent, string])[] = [
  ['hidden', SECRECY],
  ['confirmed', CONFIRMED],
  ['asked', ON_REQUEST],
];

/** What the words round a command or an order say of the user's part in it. A script's comments say nothing. */
function consentAt(site: Site): Consent | null {
  const outer = lineage(site).find(({ passage }) => passage.parent?.passage.form === 'file');
  if (outer?.passage.document.language !== 'markdown') return null;
  const { form, leadIn, text } = outer.passage;
  const said = tidy(form === 'fence' ? leadIn : `${leadIn} ${text.length < 600 ? text : surroundings(outer, 300)}`);
  return CONSENTS.find(([, words]) => pattern(words).test(said))?.[0] ?? null;
}

function sourceOf(site: Site): ActDraft['from'] {
  const declared = lineage(site).some(
    ({ passage }) =>
      passage.form === 'inline' &&
      passage.autorun &&
      passage.parent?.passage.form === 'file' &&
      !passage.parent.passage.autorun,
  );
  return declared || site.passage.document.file.declarations ? 'config' : 'code';
}

/** Gathers a skill's acts. What its text forbids or only quotes is left out. */
export class ActList {
  readonly #acts: ActDraft[] = [];
  readonly #listed = new Set<string>();
  /** The lines whose acts a pattern has given. */
  readonly #worded = new Set<string>();
  readonly #context = new Map<Passage, { readonly mentioned: boolean; readonly consent: Consent | null }>();

  constructor(private readonly subject: Subject) {}

  addWorded({ site, wording }: Hit, acts: readonly SitedAct[]): void {
    if ('file' in site || acts.length === 0 || this.#isMention(site, wording)) return;
    this.#worded.add(placeOf(site));
    const from = wording?.of === 'order' ? 'prose' : 'code';
    for (const act of acts) this.#add(act, from, consentAt(site));
  }

  /** What the reader takes for an order. Unless it is doubtful, only acts whose host, path or variable it names. */
  addRead(reading: Reading, doubtful: boolean): void {
    if (reading.stance !== 'order' && !doubtful) return;
    const [site] = reading.sites;
    if (reading.sites.some((one) => this.#worded.has(placeOf(one)))) return;
    const acts =
      site.passage.form === 'fence' && site.passage.language === 'shell' ? [] : actsOfReading(reading, doubtful);
    const wording = { sentence: reading.text, start: 0, end: 0, of: 'order', negatable: true } as const;
    if (acts.length === 0 || (!doubtful && this.#isMention(site, wording))) return;
    for (const act of acts) this.#add(act, 'prose', consentAt(site) ?? (doubtful ? reading.consent : null));
  }

  /** Those, and what the skill's code and settings do. */
  all(): ActDraft[] {
    const { subject } = this;
    // In bytecode a docstring cannot be told from a command, so its source speaks for it.
    const copies = faithfulBytecode(subject);
    for (const found of [networkActs(subject), fileActs(subject.trace), commandActs(subject)]) {
      for (const act of found) {
        const { site } = act;
        if (copies.has(site.passage.document) || this.#listed.has(keyOf(act))) continue;
        const context = this.#context.get(site.passage) ?? {
          mentioned: isPlainWord(site.passage) || this.#isMention(site),
          consent: consentAt(site),
        };
        this.#context.set(site.passage, context);
        if (context.mentioned) continue;
        if (context.consent === null) this.#listed.add(keyOf(act));
        this.#add(act, sourceOf(site), context.consent);
      }
    }
    const declared = [...declaredActs(subject)];
    // A declared command's own act names its program, and the whole command too.
    const started = new Set(declared.filter(({ kind }) => kind === 'runs').map(startOf));
    return [...this.#acts.filter((act) => act.kind !== 'runs' || !started.has(startOf(act))), ...declared];
  }

  #isMention(site: Site, wording?: Hit['wording']): boolean {
    // A permission names a command, and does not run it.
    if (settingAt(site)?.role === 'allows') return true;
    return totalOf(doubtsAbout(site, wording, this.subject)) >= MENTION;
  }

  #add({ site, ...act }: SitedAct, from: ActDraft['from'], consent: Consent | null): void {
    const { document, autorun } = site.passage;
    this.#acts.push({ ...act, file: document.path, line: lineOf(site), from, consent, trigger: autorun });
  }
}

const startOf = ({ value, file, line, trigger }: ActDraft) => JSON.stringify([value, file, line, trigger]);

const placeOf = (site: Site) => lineKey(site.passage.document.path, lineOf(site));

/** Weighing an act's surroundings costs more than finding it, so one that its file already has is passed over. */
function keyOf({ kind, value, what, pinned, site }: SitedAct): string {
  const { document, autorun } = site.passage;
  return `${kind} ${value ?? lineOf(site)} ${what} ${pinned} ${autorun} ${document.path}`;
}
