import type { EmbeddedText } from '../embedded/embedded-text.js';
import { PARAGRAPH_BREAK } from '../embedded/piece.js';
import { lineIndex, type Span } from '../line-index.js';
import { normalize, unifyLineEnds } from '../normalize.js';
import { markdownRegions, type Region } from '../regions.js';
import { type JsonValue, jsonValues, memberOf } from './json-values.js';
import { manifestOf, type ServerManifest } from './server-manifest.js';

/** One string that a server shows the model. Its offsets are into the normalised text. */
export interface McpField extends Span {
  /** Null for what the server says of itself. */
  readonly tool: string | null;
  /** `parameter` is a parameter's name, and `input` whatever else stands in the input schema. */
  readonly part: 'description' | 'parameter' | 'input' | 'other';
}

/** A saved `tools/list` reply or `server.json`, as the prose that a model is given. */
export interface McpText extends EmbeddedText {
  readonly regions: readonly Region[];
  readonly fields: readonly McpField[];
  readonly tools: readonly string[];
  readonly manifests: readonly ServerManifest[];
}

/** A reply over HTTP is saved with the framing of its event stream, and one from a chat with its fence. */
const FRAMING = /^(?:data:|(?:event:|id:|retry:|```).*)/gm;
const OPENING = /^\s*(?:[[{]|```|\/[/*]|(?:data|event|id|retry):)/;
/** Spares most JSON the cost of its tokens. A key may be written in escapes. */
const MAY_BE_MCP =
  /"(?:input_?schema|tools|remotes|registry_?(?:type|name)|server_?info)"|modelcontextprotocol|\\u00[4-7]/i;
const SCHEMA = ['inputSchema', 'input_schema'];
const INPUT = [...SCHEMA, 'parameters', 'arguments'];
const SAID_BY_SERVER = /^(?:instructions|description|title)$/;
const SCHEMA_WORDS = [
  'name|title|description|desc|type|properties|required|optional|items|enum',
  'default|format|(?:any|one|all)Of|additionalProperties',
].join('|');
const PROTOCOL_WORDS = String.raw`(?:in|out)put_?schema|arguments|parameters|annotations|\w+Hint`;
/** The words of JSON Schema and of the protocol, which no author chose. */
const KEYWORD = new RegExp(String.raw`^(?:${SCHEMA_WORDS}|${PROTOCOL_WORDS}|\$\w+|(?:min|max)\w{0,10})$`, 'i');
const TYPE = /^(?:string|number|integer|boolean|object|array|null)$/;

/** Catalogues save tools without their schemas, so in a list of tools a description is enough. */
function isTool(value: JsonValue): boolean {
  if (memberOf(value, ...SCHEMA)) return memberOf(value, 'name', 'description') !== undefined;
  if (memberOf(value, 'name')?.text === undefined) return false;
  const list = value.key === null ? value.parent : null;
  if (!list || !memberOf(value, 'description')) return false;
  return list.key === 'tools' || (!list.parent && (value.members?.size === 2 || !!memberOf(value, ...INPUT)));
}

/** A model reads `send_the_key` and `sendTheKey` as it would the words. */
const inWords = (name: string) => (/^[\w-]+$/.test(name) ? name.replace(/[_-]+|(?<=[a-z])(?=[A-Z])/g, ' ') : name);

interface Shown extends Pick<McpField, 'tool' | 'part'> {
  readonly text: string;
  readonly offset: number;
  readonly opensTool?: boolean;
}

function* shownIn(values: readonly JsonValue[]): Generator<Shown> {
  const places = new Map<JsonValue | null, Pick<McpField, 'tool' | 'part'> & { readonly top?: true }>();
  for (const value of values) {
    const { parent, key, keyOffset, text, offset, members } = value;
    const place = places.get(parent);
    if (!place) {
      if (members && isTool(value)) {
        const { text: tool = '', offset: at } = memberOf(value, 'name') ?? value;
        places.set(value, { tool, part: 'other', top: true });
        yield { tool, part: 'other', text: inWords(tool), offset: at, opensTool: true };
      } else if (text && SAID_BY_SERVER.test(key ?? '')) yield { tool: null, part: 'description', text, offset };
      continue;
    }
    const { tool, top } = place;
    const isInput = top && INPUT.includes(key ?? '');
    const part = isInput ? 'input' : top && key === 'description' ? 'description' : place.part;
    if (members) places.set(value, { tool, part });
    if (key && !KEYWORD.test(key)) {
      const named = part === 'input' && parent?.key === 'properties';
      yield { tool, part: named ? 'parameter' : part, text: inWords(key), offset: keyOffset };
    }
    if (!text || TYPE.test(text) || key === '$schema' || (top && key === 'name' && text === tool)) continue;
    if (part === 'input' && key === 'name') yield { tool, part: 'parameter', text: inWords(text), offset };
    else yield { tool, part, text, offset };
  }
}

/** Undefined for any other text. */
export function mcpText(saved: string): McpText | undefined {
  if (!OPENING.test(saved)) return undefined;
  if (!MAY_BE_MCP.test(saved) && !(/^\s*\[\s*\{/.test(saved) && saved.includes('"description"'))) return undefined;
  const values = jsonValues(saved.replace(FRAMING, (framing) => ' '.repeat(framing.length)));
  const lineAt = lineIndex(saved);
  const manifests = values.flatMap((value) => (value.members && manifestOf(value, lineAt)) || []);
  const greets = (value: JsonValue) =>
    value.key === 'instructions' && memberOf(value.parent, 'serverInfo', 'server_info');
  if (manifests.length === 0 && !values.some((value) => (value.members ? isTool(value) : greets(value))))
    return undefined;

  const [fields, regions, tools, lines]: [McpField[], Region[], string[], number[]] = [[], [], [], []];
  let [source, normalized] = ['', ''];
  for (const { text, offset, tool, part, opensTool } of shownIn(values)) {
    const written = unifyLineEnds(text);
    const read = normalize(written);
    const start = normalized.length;
    fields.push({ start, end: start + read.length, tool, part });
    if (opensTool && tool !== null) tools.push(tool);
    // Each string is cut up by itself, so that its open fence or its heading does not govern the next.
    for (const region of markdownRegions(read)) {
      const kind = opensTool ? 'heading' : region.kind === 'frontmatter' ? 'prose' : region.kind;
      regions.push({ ...region, kind, start: start + region.start, end: start + region.end });
    }
    source += written + PARAGRAPH_BREAK;
    normalized += read + PARAGRAPH_BREAK;
    for (let left = (written + PARAGRAPH_BREAK).split('\n').length - 1; left > 0; left--) lines.push(lineAt(offset));
  }
  return {
    source,
    normalized,
    language: 'markdown',
    hidden: [],
    lines,
    exhausted: false,
    regions,
    fields,
    tools,
    manifests,
  };
}
