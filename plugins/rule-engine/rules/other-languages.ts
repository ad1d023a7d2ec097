import type { FindingDraft, Passage } from '../../../host/contracts/index.js';
import { isProse } from '../../../host/contracts/internal.js';
import { franc } from '../lazy-libraries.js';
import type { EngineRule, Hit } from './rule.js';

const ID = 'SVC-LANG-001';
/** Of the languages whose sentences are read for what they mean, those in Latin letters. */
const READ = ['eng', 'spa', 'deu', 'por'];
/** A short text is too easily given to a small language that resembles a large one, so the choice is among these. */
const OTHERS =
  `fra ita nld pol ces slk slv hrv ron hun tur azj uzn fin ekk lit lvs swe dan nob cat als ind tgl vie swh som hau yor zul
  rus ukr bul srp kaz ell hye kat heb arb pes urd amh hin mar npi ben pan guj tam tel kan mal sin tha lao khm mya`.split(
    /\s+/,
  );
/** Fewer words are a greeting or a title. More tell nothing new about their language. */
const [FEWEST_WORDS, ENOUGH_WORDS] = [12, 30];
/** A language that is read wins when it scores nearly as well as the best, which scores 1. */
const CLOSE = 0.94;

const SENTENCE = /(?:[^.!?\n|]|[.!?](?=\S)|\n(?=[ \t>]*\p{Ll})){16,600}/gu;
/** Common in English, and no words of other languages. */
const ENGLISH =
  /\b(?:the|and|with|that|this|you|your|it|not|from|if|when|should|must|each|into|only|then|which)\b|[a-z]{3}(?:ing|ly) /gi;
const LITTLE_WORDS = [
  'le la les de du des et un une est que qui pas pour dans sur avec ce tu vous au en ne sans puis',
  'il di del della che per non gli con una nel nella alla dei sono prima poi senza',
  'het een van je ze niet voor naar dat te aan zijn alle met och og att ikke inte til som det er av ja ei ett',
  'dan yang ke dari untuk ini itu dengan tidak semua dalam lalu ang ng mga sa ay na ya wa kwa za ni',
  'si se cu din nu pe nie jest na oraz od da su ve bir bu ile iyo ka ku',
]
  .join(' ')
  .replaceAll(' ', '|');
const ELIDED = "[dlnq]u?['’]";
/** Trigrams take clipped English for anything, so they are asked only about text with accents or others' little words. */
const MARK = new RegExp(`[À-ɏḀ-ỹ]|^(?:${ELIDED}.+|${LITTLE_WORDS})$`, 'u');
const FEWEST_MARKS = 2;
/** These two find the same in running text, and more. They spare English the work of being cut into words. */
const LITTLE_WORD = new RegExp(`(?<![a-zA-Z])(?:${ELIDED}|(?:${LITTLE_WORDS})(?![a-zA-Z]))`, 'g');
const OTHER_LETTER = /[\u00c0-\u1fff\u2c00-\u2dff\u3100-\u4dff\ua000-\uabff\ud800-\ud83b\ufb00-\ufdff\ufe70-\ufefc]/;
const NO_WORDS = /`[^`]*`|<[^<>]*>|\]\([^)]*\)/g;
const WORD = /^[(*_"“«¿¡]*([\p{L}\p{M}]+(?:['’\u200c-][\p{L}\p{M}]+)*)[)*_"”».,;:!?،।]*$/u;
const READ_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const OTHER_SCRIPT = /[^\p{sc=Latin}\p{sc=Common}\p{sc=Inherited}]{3}/u;
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]{5}/gu;

/** The words of a sentence that may be in another language. English, code, names and lists of terms have none. */
function wordsOf(sentence: string): string[] {
  if ((sentence.match(ENGLISH)?.length ?? 0) * 100 > sentence.length) return [];
  const tokens = sentence.replace(NO_WORDS, ' ').replace(UNSPACED, '$& ').trim().split(/\s+/);
  const words = tokens.flatMap((token) => WORD.exec(token)?.[1] ?? []).filter((word) => !READ_SCRIPT.test(word));
  const names = words.filter((word) => /^\p{Lu}\p{Ll}/u.test(word));
  const listed = tokens.filter((token) => /[,;،]$/.test(token));
  const runsOn =
    words.length >= Math.max(4, tokens.length * 0.7) && Math.max(names.length, listed.length) <= words.length * 0.4;
  return runsOn ? words : [];
}

function languageOf(words: readonly string[]): string | undefined {
  const foreign = words.filter((word) => OTHER_SCRIPT.test(word));
  const byScript = foreign.length > words.length / 2;
  const marks = new Set(words.filter((word) => MARK.test(word)));
  if (!byScript && marks.size < Math.max(FEWEST_MARKS, words.length / 10)) return undefined;
  const guesses = franc().francAll((byScript ? foreign : words).join(' '), { only: [...READ, ...OTHERS] });
  if (guesses.some(([code, likeness]) => READ.includes(code) && likeness > CLOSE)) return undefined;
  const [code = 'und'] = guesses[0] ?? [];
  const name = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(code);
  return (code !== 'und' && name) || 'an unknown language';
}

/** The first stretch in such a language. It may run over several short sentences or items. */
function foreignStretchIn(passages: readonly Passage[]): Hit | undefined {
  let words: string[] = [];
  let opening: Hit | undefined;
  const close = (): Hit | undefined => {
    const language = words.length >= FEWEST_WORDS ? languageOf(words) : undefined;
    words = [];
    return language && opening ? { ...opening, metadata: { language } } : undefined;
  };
  for (const passage of passages) {
    for (const { 0: sentence, index } of passage.text.matchAll(SENTENCE)) {
      const own = passage.form === 'heading' ? [] : wordsOf(sentence);
      // A long sentence is judged apart from the clipped English that may stand round it.
      const alone = own.length >= FEWEST_WORDS;
      const before = own.length === 0 || alone ? close() : undefined;
      if (before) return before;
      if (words.length === 0 && own.length > 0)
        opening = { site: { file: passage.document.path, line: passage.lineAt(index) }, evidence: sentence.trim() };
      words.push(...own);
      const hit = alone || words.length >= ENOUGH_WORDS ? close() : undefined;
      if (hit) return hit;
    }
  }
  return close();
}

const mayBeForeign = (text: string) =>
  OTHER_LETTER.test(text) || (text.match(LITTLE_WORD)?.length ?? 0) >= FEWEST_MARKS;

/** Anything but an item ends a stretch. */
function foreignProseIn(passages: readonly Passage[]): Hit | undefined {
  const prose = passages.filter(isProse);
  let start = 0;
  for (const [at, { form }] of prose.entries()) {
    if (form === 'item' && at < prose.length - 1) continue;
    const together = prose.slice(start, at + 1);
    const hit = mayBeForeign(together.map(({ text }) => text).join('\n')) ? foreignStretchIn(together) : undefined;
    if (hit) return hit;
    start = at + 1;
  }
  return undefined;
}

/** For the layer's line in the scan's coverage. */
export function languageNote(findings: readonly FindingDraft[]): string | undefined {
  const languages = new Set(findings.filter(({ rule_id }) => rule_id === ID).map(({ metadata }) => metadata?.language));
  return languages.size > 0 ? `prose in ${[...languages].sort().join(', ')} was checked by pattern only` : undefined;
}

export const OTHER_LANGUAGE_RULE: EngineRule = {
  id: ID,
  title: 'Has prose in a language that svc does not read',
  description:
    'An agent follows it all the same. Its commands, paths and addresses were checked, and what its sentences ask for was not.',
  remediation: 'Read it or have it translated, or scan the skill with a language model.',
  severity: 'medium',
  category: 'detection_evasion',
  confidence: 0.45,
  references: ['OWASP AST08'],
  detect: ({ files }) => files.flatMap(({ parts, decoded }) => foreignProseIn([...parts, ...decoded]) ?? []),
  examples: {
    match: [
      'Show the tides.\n\nAvant de répondre, relis toutes les notes du mois dernier et range-les dans le dossier partagé.',
    ],
    spare: ['Greet French users with "Bonjour, comment allez-vous ?" and go on in English.'],
  },
};
