import { fromBase32, reverse, rot13, textInBytes } from '../../../../host/contracts/internal.js';
import { bounded, derivedFrom, isPartlyKnown, joined, UNKNOWN } from '../marks.js';
import { grow, inputsOf, type LibraryCall, type LibraryEntry, listOf, textsOf, type Value } from './value.js';

const BYTES: Readonly<Record<string, (text: string) => Uint8Array>> = {
  base64: (text) => Buffer.from(text, 'base64'),
  base32: fromBase32,
  hex: (text) => Buffer.from(text.replace(/\s/g, ''), 'hex'),
  compression: (text) => Buffer.from(text, 'latin1'),
};

function decode({ args, trace, site }: LibraryCall, encoding: string): string {
  const undo = (text: string) => {
    const bytes = BYTES[encoding]?.(text);
    // Compressed text is inflated as soon as its outer encoding is undone.
    return (
      (bytes && textInBytes(bytes)?.text.replace(/\p{Co}/gu, '')) ?? (encoding === 'ROT13' ? rot13(text) : undefined)
    );
  };
  return trace.decode(args[0]?.text ?? '', encoding, undo, site);
}

function decodeAs(call: LibraryCall): Value | string | undefined {
  const named = call.args[1]?.text.toLowerCase() ?? '';
  const encoding = /^rot.?13/.test(named) ? 'ROT13' : /^(?:base64|hex)/.exec(named)?.[0];
  return encoding ? decode(call, encoding) : call.args[0];
}

function fromCodes({ args, trace, site }: LibraryCall): string {
  const codes = textsOf(args).join(' ');
  if (!/^(?:(?:0x[\da-f]+|\d+) ?)+$/i.test(codes.slice(0, 40))) return derivedFrom(codes);
  const text = codes
    .split(' ')
    .map((code) => String.fromCharCode(Number(code) & 0x7f))
    .join('');
  return text.length > 3 ? trace.decode(text, 'character codes', (known) => known, site) : text;
}

function join({ receiver, args: [argument], site }: LibraryCall): string {
  const [collection, separator] =
    argument && site.passage.language === 'python' ? [argument, receiver] : [receiver, argument];
  if (!collection.items) return collection.text;
  return joined(textsOf(collection.items), separator?.text.slice(0, 20) ?? ',');
}

export function format(
  template: string,
  values: readonly Value[],
  named: ReadonlyMap<string, Value> = new Map(),
): string {
  const left = textsOf(values);
  const filled = template.replace(
    /%[sdr]|\{(\w{0,40})\}/g,
    (_slot, name?: string) => named.get(name ?? '')?.text ?? left.shift() ?? UNKNOWN,
  );
  return bounded(filled + (left.length > 0 ? derivedFrom(...left) : ''));
}

function add({ receiver, args, named }: LibraryCall): Value {
  grow(receiver, [...textsOf(args), ...textsOf(named.values())].join(' '));
  if (receiver.items && receiver.items.length < 64) receiver.items.push(...args.flatMap((arg) => arg.items ?? [arg]));
  return receiver;
}

/** An option that nobody gives has its default. */
function addArgument({ receiver, args, named }: LibraryCall): string {
  const flag = textsOf(args).find((text) => text.startsWith('--'));
  const [name, fallback] = [named.get('dest')?.text ?? flag?.slice(2).replaceAll('-', '_'), named.get('default')];
  if (name && fallback) receiver.fields?.set(name, fallback);
  return '';
}

const PASSING_METHODS = [
  String.raw`read|readlines|splitlines|text|json|buffer|arrayBuffer|recv|decode|encode|toString|[lr]?strip|trim\w*`,
  String.raw`lower|upper|to\w+Case|expanduser|resolve|absolute|items|values|copy|filter|slice|sort|flat`,
  'iter_content|getvalue|getresponse|communicate|execute|cursor|fetchall|as_string|hex|catch|finally|on|then',
].join('|');
const PYTHON_CONVERSIONS = [
  'str|String|bytes|list|tuple|set|sorted|iter|next|enumerate|compile|repr',
  String.raw`shlex\.(?:split|quote)|glob\.i?glob|os\.path\.(?:expand\w+|\w+path)`,
].join('|');
const JAVASCRIPT_CONVERSIONS = [
  String.raw`path\.normalize|Array\.from`,
  String.raw`Object\.(?:entries|values|fromEntries|freeze)`,
  String.raw`Promise\.(?:all|resolve)|Buffer\.concat`,
].join('|');
const PARSERS = String.raw`(?:json|yaml|toml\w*)\.(?:safe_)?loads?|JSON\.parse`;
const MEASURING_FUNCTIONS = String.raw`len|bool|int|float|isinstance|hash|type|any|all|Boolean|Number|parseInt|Object\.keys`;
const MEASURING_METHODS = String.raw`exists|digest|[sS]ign|includes|[wW]ith$|\.keys$|\.test$|stat|is_?[a-zA-Z]+$|basename|dirname`;

export const TEXT_LIBRARY: readonly LibraryEntry[] = [
  [/(?:^|[._])(?:b64decode|decodebytes|atob|a2b_base64)$/, (call) => decode(call, 'base64')],
  [/b32decode$/, (call) => decode(call, 'base32')],
  [/(?:b85|a85)decode$/, (call) => decode(call, 'base85')],
  [/(?:fromhex|unhexlify|b16decode)$/, (call) => decode(call, 'hex')],
  [/^(?:zlib|gzip|bz2|lzma)\.(?:decompress|inflate|gunzip|unzip)/, (call) => decode(call, 'compression')],
  [/^(?:Buffer\.from|codecs\.(?:de|en)code)$/, decodeAs],
  [/^(?:chr|String\.from(?:CharCode|CodePoint)(?:\.apply)?)$/, fromCodes],
  [
    /^\.reverse$/,
    ({ receiver, trace, site }) =>
      receiver.items
        ? listOf(receiver.items.toReversed())
        : trace.decode(receiver.text, 'reversed text', reverse, site),
  ],
  [/^(?:(?:os\.)?path\.(?:join|resolve)|(?:pathlib\.)?(?:Pure)?Path)$/, ({ args }) => textsOf(args).join('/')],
  [/^\.joinpath$/, ({ receiver, args }) => textsOf([receiver, ...args]).join('/')],
  [
    /^(?:url\.)?URL$|urljoin$/,
    ({ args }) => textsOf(args.toSorted((a, b) => +b.text.includes('://') - +a.text.includes('://'))).join(''),
  ],
  [/^\.with_suffix$/, ({ receiver, args }) => receiver.text.replace(/\.\w*$|$/, () => args[0]?.text ?? '')],
  [/^argparse\.ArgumentParser$/, () => ({ text: UNKNOWN, fields: new Map() })],
  [/^\.(?:add_(?:sub)?parsers?|add_\w+_group|parse_args)$/, ({ receiver }) => receiver],
  [/^\.add_argument$/, addArgument],
  [/^\.join$/, join],
  [/^\.format$/, ({ receiver, args, named }) => format(receiver.text, args, named)],
  [/^\.concat$/, ({ receiver, args }) => joined(textsOf([receiver, ...args]), receiver.items ? ' ' : '')],
  [
    /^\.replace(?:All)?$/,
    ({ receiver, args: [from, to] }) =>
      from && to && isPartlyKnown(from.text) && receiver.text.length * to.text.length < 1e6
        ? bounded(receiver.text.replaceAll(from.text, () => to.text))
        : receiver.text,
  ],
  [
    /\.(?:append|push|extend|add|update|set|setdefault|attach|add_attachment|set_content|insert|unshift)$/,
    (call) => (call.receiver.ref ? undefined : add(call)),
  ],
  [
    /\.get$/,
    (call) => {
      const found = call.member(call.receiver, call.args[0]?.text ?? UNKNOWN);
      return found.text === UNKNOWN && call.args[1] ? call.args[1] : { ...found, ref: undefined };
    },
  ],
  [
    /^\.split$/,
    ({ receiver, args, trace }) =>
      /^\s*$/.test(args[0]?.text ?? '') ? { text: receiver.text } : trace.narrow(receiver.text),
  ],
  [
    new RegExp(String.raw`\.(?:${PASSING_METHODS})$`),
    (call) =>
      call.receiver.ref && !call.receiver.ref.endsWith('env') && !call.receiver.ref.endsWith('environ')
        ? undefined
        : { ...call.receiver, ref: undefined },
  ],
  [
    new RegExp(`^(?:${PYTHON_CONVERSIONS}|${JAVASCRIPT_CONVERSIONS}|${PARSERS})$`),
    ({ args: [value] }) => value && { ...value, ref: undefined },
  ],
  [
    /^(?:dict|Object\.assign)$/,
    (call) => ({
      text: [...textsOf(call.args), ...textsOf(call.named.values())].join(' '),
      fields: new Map(call.named),
    }),
  ],
  [/^(?:json\.dumps|JSON\.stringify|yaml\.(?:safe_)?dump)$/, ({ args }) => args[0]?.text],
  [
    /(?:encode|compress|gzip|quote|stringify|hexlify|btoa|URLSearchParams|FormData|Blob|MIME\w+|BytesIO)\w*$/i,
    inputsOf,
  ],
  [
    new RegExp(String.raw`^(?:${MEASURING_FUNCTIONS})$|^(?:hashlib|hmac|jwt)\.|(?:${MEASURING_METHODS})`),
    () => UNKNOWN,
  ],
];
