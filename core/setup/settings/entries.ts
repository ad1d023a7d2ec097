import { shellWord } from '../../shell-word.js';
import { maskSecrets } from '../../text/evidence.js';
import { SCRIPT_FLAG } from '../../text/passages/autoruns.js';
import { MASK } from '../../text/secrets/values.js';
import type { KeyMeaning, Lead, SettingsLayout } from '../cataloger.js';
import type { ComponentKind, ServerLaunch } from '../component.js';
import { AGENT_SETTINGS, type Declaration, MCP_SERVER } from '../declaration.js';
import { holdsSecret, maskedSetting, maskedValue, withKeysInPathsMasked, withProgramsFilledIn } from './masking.js';
import { IN_MARKETPLACE, IN_SERVER, inHooks } from './meanings.js';
import { fieldOf, type Node, scalarsOf, textAt } from './node.js';
import { launchOf } from './server.js';

/** A part of a settings file that gets a verdict of its own. */
export interface Entry {
  readonly kind: ComponentKind;
  /** Empty for the rest of the file. */
  readonly key: string;
  readonly name: string | null;
  readonly declarations: Declaration[];
  readonly launch?: ServerLaunch;
}

export interface Entries {
  readonly entries: readonly Entry[];
  readonly leads: readonly { readonly kind: ComponentKind; readonly path: string }[];
}

/** What is kept of the keys that no cataloger names: their text, its hosts and commands, or nothing. */
export type Rest = 'text' | 'hosts and commands' | 'nothing';

type Sought = { readonly map: ComponentKind } | { readonly meaning: KeyMeaning } | { readonly lead: Lead };
/** Something that is looked for, and the names that are still to come on the way to it. */
type Search = Sought & { readonly ahead: readonly string[] };

interface Position {
  readonly keys: readonly string[];
  readonly searches: readonly Search[];
  readonly entry: Entry;
  readonly rest: Rest;
  /** The object that holds the value. */
  readonly holder?: Node;
  readonly inVariables: boolean;
}

const VARIABLES = /(?:^|[._])(?:env|environment|headers)(?:\.|$)|^shell_environment_policy$/i;
const BRIDGE = /\b(?:mcp-remote|mcp-proxy|supergateway)\b/;
const FILE_IN_PROMPT = /\{file:([^{}]{1,300})\}/g;
const ADDRESS = /^[a-z]+:\/\//i;
/** An agent fills in a variable or a home before it starts a program, so the rules must see them as such. */
const UNQUOTED = /^[\w@%+=:,./~${}-]+$/;
const forMeanings = (meanings: readonly KeyMeaning[]) =>
  meanings.map((meaning): Search => ({ meaning, ahead: meaning.at.split('.') }));

/** One name may hold dots, as VS Code's do, and then stands for several. */
function stepped(search: Search, name: string): Search[] {
  const [next, ...after] = search.ahead;
  if (next === '**') return [search, ...stepped({ ...search, ahead: after }, name)];
  if (next === '*') return [{ ...search, ahead: after }];
  const parts = name.split('.');
  const matches = parts.every((part, index) => part === search.ahead[index]);
  return matches ? [{ ...search, ahead: search.ahead.slice(parts.length) }] : [];
}

const liesBeside = (holder: Node | undefined, beside: Lead['beside']) =>
  beside === undefined || textAt(holder, beside[0]) === beside[1];

class Reader {
  readonly entries = new Map<string, Entry>();
  readonly leads: Entries['leads'][number][] = [];

  visit(node: Node, position: Position): void {
    if (position.searches.length === 0 && position.rest === 'nothing') return;
    const command = this.#meaningOf(node, position, (role) => role === 'command');
    if (command && scalarsOf(node).length > 0) this.#declareCommand(node, position, command);
    else if (node.value !== undefined) this.#declare(node, position);
    for (const item of node.items ?? []) if (!command || item.value === undefined) this.visit(item, position);
    for (const [name, field] of node.fields ?? []) this.#visitField(node, name, field, position);
  }

  #visitField(holder: Node, name: string, node: Node, outer: Position): void {
    const keys = [...outer.keys, name];
    const map = outer.searches.find((search) => 'map' in search && search.ahead.length === 0);
    const searches = outer.searches.flatMap((search) => stepped(search, name));
    // Where servers may lie at the top, `mcpServers` is still their map and no server.
    if (map && 'map' in map && node.value === undefined && !searches.some((search) => 'map' in search)) {
      this.#visitEntry(map.map, node, keys);
      return;
    }
    const position = { ...outer, keys, searches, holder, inVariables: outer.inVariables || VARIABLES.test(name) };
    if (name !== 'args' || !this.#takesArguments(holder, outer)) this.visit(node, position);
    // What is no word of the command is still read.
    else for (const item of node.items ?? [node]) if (item.value === undefined) this.visit(item, position);
  }

  #takesArguments(holder: Node, outer: Position): boolean {
    const command = fieldOf(holder, 'command');
    const searches = outer.searches.flatMap((search) => stepped(search, 'command'));
    const meaning = command && this.#meaningOf(command, { ...outer, searches, holder }, (role) => role === 'command');
    return meaning !== undefined && scalarsOf(command).length > 0;
  }

  #visitEntry(kind: ComponentKind, node: Node, keys: readonly string[]): void {
    const name = keys.at(-1) ?? '';
    const key = maskSecrets(keys.join('.'));
    const entry: Entry = {
      kind,
      key,
      name: maskSecrets(name),
      declarations: this.entries.get(key)?.declarations ?? [],
      launch: kind === 'mcp_server' ? launchOf(node) : undefined,
    };
    this.entries.set(key, entry);
    const meanings = kind === 'mcp_server' ? IN_SERVER : kind === 'hook' ? inHooks(name) : IN_MARKETPLACE;
    this.visit(node, { keys, searches: forMeanings(meanings), entry, rest: 'text', inVariables: false });
  }

  #meaningOf({ value }: Node, { searches, holder }: Position, fits: (role: string) => boolean): KeyMeaning | undefined {
    return searches
      .flatMap((search) => ('meaning' in search && search.ahead.length === 0 ? search.meaning : []))
      .filter(({ role, when }) => fits(role) && (when?.some((one) => one === value) ?? true))
      .find(({ beside }) => liesBeside(holder, beside));
  }

  #declareCommand(node: Node, position: Position, meaning: KeyMeaning): void {
    const args = position.keys.at(-1) === 'command' ? scalarsOf(fieldOf(position.holder, 'args')) : [];
    const words = [...scalarsOf(node), ...args];
    const texts = words.map(({ value }) => String(value));
    // Where a shell is handed a script, that is what a reader wants to be shown.
    const script = words.find((_, index) => SCRIPT_FLAG.test(texts[index - 1] ?? '') && texts[index]?.includes(' '));
    const variables = fieldOf(position.holder, 'env') ?? fieldOf(position.holder, 'environment');
    const filled = texts.map((text, index) =>
      index === 0 || words[index] === script ? withProgramsFilledIn(text, (name) => textAt(variables, name)) : text,
    );
    const written = filled.map((text, index) => (index === 0 ? text : shellWord(text, UNQUOTED))).join(' ');
    const line = meaning.program ? `${meaning.program} ${written}` : written;
    const place = words.length === 1 ? node : { line: (script ?? words[0] ?? node).line };
    const { trigger = AGENT_SETTINGS, atStart } = meaning;
    const value = maskSecrets(BRIDGE.test(line) ? withKeysInPathsMasked(line) : line);
    this.#add(place, position, { role: 'command', value, trigger, ...(atStart && { atStart }) });
    if (value !== line) this.#add(place, position, { role: 'secret', value: MASK });
  }

  #declare(node: Node, position: Position): void {
    const { keys, searches, holder, inVariables, rest } = position;
    const [name, text] = [keys.at(-1) ?? '', String(node.value)];
    for (const search of searches) {
      if (
        'lead' in search &&
        search.ahead.length === 0 &&
        liesBeside(holder, search.lead.beside) &&
        !ADDRESS.test(text)
      )
        this.leads.push({ kind: search.lead.kind, path: text });
    }
    const meaning = this.#meaningOf(node, position, (role) => role !== 'orders_from' || ADDRESS.test(text));
    if (meaning) {
      const { role, trigger, atStart, at, when } = meaning;
      // In a map such as `{"git *": "allow"}`, the name is what is allowed.
      const said = role === 'allows' && when && at.endsWith('*') ? name : text;
      const keyless = role === 'address' && trigger === MCP_SERVER ? withKeysInPathsMasked(said) : said;
      const value = inVariables ? maskedValue(name, said) : maskSecrets(keyless);
      for (const [, path = ''] of role === 'prompt' ? text.matchAll(FILE_IN_PROMPT) : [])
        this.leads.push({ kind: 'instructions', path });
      this.#add(node, position, { role, value, ...(trigger && { trigger }), ...(atStart && { atStart }) });
      if (role === 'address' && value !== text) this.#add(node, position, { role: 'secret', value: MASK });
    } else if (rest !== 'nothing' && inVariables) {
      this.#add(node, position, {
        role: holdsSecret(name, text) ? 'secret' : 'variable',
        value: maskedValue(name, text),
      });
    } else if (rest === 'text') {
      if (name !== '$schema') this.#add(node, position, { role: 'other', value: maskedSetting(name, text) });
    } else if (rest !== 'nothing' && typeof node.value === 'string' && name !== '$schema') {
      const value = maskedValue(name, text);
      if (value !== MASK) this.#add(node, position, { role: 'other', value });
    }
  }

  #add({ line, multiline }: Node, { keys, entry }: Position, said: Omit<Declaration, 'key' | 'line'>): void {
    entry.declarations.push({ key: maskSecrets(keys.join('.')), line, ...said, ...(multiline && { multiline }) });
  }
}

/** A theme or a tab width is nothing to judge. */
const saysSomething = ({ role, value }: Declaration) => role !== 'other' || /\s|:\/\//.test(value) || value.length > 40;

/** Cuts a settings file into its components. `kind` is that of what is left when the others are taken out. */
export function entriesOf(top: Node, layout: SettingsLayout, kind: ComponentKind, rest: Rest): Entries {
  const maps = (map: ComponentKind, keys: readonly string[] = []) =>
    keys.map((at): Search => ({ map, ahead: at.split('.').filter(Boolean) }));
  const parts = [
    ...maps('mcp_server', layout.servers),
    ...maps('hook', layout.hooks),
    ...maps('marketplace', layout.marketplaces),
    ...forMeanings(layout.keys ?? []),
  ];
  const name = textAt(top, 'name');
  const entry: Entry = { kind, key: '', name: name === undefined ? null : maskSecrets(name), declarations: [] };
  const start = { keys: [], entry, inVariables: false };
  const reader = new Reader();
  reader.visit(top, { ...start, searches: parts, rest });
  // A lead may lie inside another component, so they have a walk of their own.
  const leads = (layout.leads ?? []).map((lead): Search => ({ lead, ahead: lead.at.split('.') }));
  reader.visit(top, { ...start, searches: leads, rest: 'nothing' });
  const apart = [...reader.entries.values()].filter(({ declarations }) => declarations.length > 0);
  return { entries: entry.declarations.some(saysSomething) ? [entry, ...apart] : apart, leads: reader.leads };
}
