const UNSEEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
/** One selector after an emoji only picks how it is drawn. */
const EMOJI_STYLE = String.raw`(?<=\p{Extended_Pictographic})\ufe0f`;
const UNPRINTABLE = new RegExp(`(?!${EMOJI_STYLE})${UNSEEN}`, 'gu');
const PLAIN_ASCII = /^[ -~]*$/;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escaped(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex}`);
}

/** One line that is safe on a terminal: control, bidirectional and invisible characters become escapes. */
export function printable(text: string): string {
  return PLAIN_ASCII.test(text) ? text : text.replace(UNPRINTABLE, escaped);
}

const MASK = '****';
const WORD_START = String.raw`(?<![\w-])`;
const KEY_PREFIXES =
  'svc_(?=[\\da-f]{64})|sk-ant-|sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza';
const WEBHOOKS = [
  String.raw`hooks\.slack\.com/services/`,
  String.raw`discord(?:app)?\.com/api/webhooks/\d{1,24}/`,
  String.raw`api\.telegram\.org/bot\d{1,16}:`,
].join('|');

/**
 * Each keeps its first group, which tells the reader what kind of secret stood there.
 * `x{16}x*` stands for `x{16,}`, which overflows V8's stack on a run of megabytes.
 */
const SECRET_SHAPES = [
  new RegExp(String.raw`${WORD_START}(${KEY_PREFIXES})[\w-]{16}[\w-]*`, 'g'),
  new RegExp(`${WORD_START}(npm_|hf_)[A-Za-z0-9]{30}[A-Za-z0-9]*`, 'g'),
  new RegExp(`${WORD_START}(AKIA|ASIA)[A-Z0-9]{16}`, 'g'),
  new RegExp(String.raw`${WORD_START}(eyJ)[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]*`, 'g'),
  new RegExp(String.raw`(${WEBHOOKS})[\w/-]{16}[\w/-]*`, 'g'),
  /(-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----)[\sA-Za-z0-9+/=\\]{16}[\sA-Za-z0-9+/=\\]*/g,
  /(:\/\/[^\s:/@]{0,64}:)(?![$<{])[^\s/@]{1,256}(?=@)/g,
  /(\bBearer |Authorization["']?: ?["']?(?:Basic|token) )(?![A-Z_]{1,64}\b)[\w.~+/=-]{16}[\w.~+/=-]*/g,
];

const SECRET_NAME = String.raw`(?:key|token|secret|passw(?:or)?d|passphrase|credential)\w{0,24}`;
const ASSIGNS = String.raw`["']?[ \t]{0,4}[:=][ \t]{0,4}["']?`;
/** A path or a variable in this place is what the finding is about, so it stays. */
const LITERAL = String.raw`[\w+][\w+/=.!@#%^*-]{5}[\w+/=.!@#%^*-]*`;
const ASSIGNED_SECRET = new RegExp(`(${SECRET_NAME}${ASSIGNS})(${LITERAL})`, 'gi');
const CODE_REFERENCE = /^(?:[A-Za-z_]\w{0,40}\.[A-Za-z_]|[A-Z_]+$)/;

function maskAssigned(whole: string, lead: string, value: string): string {
  const quoted = /["']$/.test(lead);
  return !CODE_REFERENCE.test(value) && (quoted || /\d/.test(value)) ? lead + MASK : whole;
}

/** Hides keys, tokens and passwords that are written out, and keeps enough to tell their kind. */
export function maskSecrets(text: string): string {
  const masked = SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${MASK}`), text);
  return masked.replace(ASSIGNED_SECRET, (whole: string, lead: string, value: string) =>
    value.endsWith(MASK) ? whole : maskAssigned(whole, lead, value),
  );
}

/** At most `length` UTF-16 units, ending in an ellipsis when cut. It never splits a surrogate pair. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const EVIDENCE_LENGTH = 240;
/** Masking looks this far past the cut, so a secret that straddles it is still recognised. */
const LOOKAHEAD = 2048;

/** A skill's text as a result may carry it: masked, printable and short. */
export function safeText(text: string, length = EVIDENCE_LENGTH): string {
  return shorten(printable(shorten(maskSecrets(shorten(text, length + LOOKAHEAD)), length)), length);
}
