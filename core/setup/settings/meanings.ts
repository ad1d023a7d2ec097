import type { KeyMeaning } from '../cataloger.js';
import { HOOK, MCP_SERVER } from '../declaration.js';
import { ADDRESS_KEYS } from './server.js';

/** `**` is any number of names. */
const anywhere = (names: readonly string[], meaning: Omit<KeyMeaning, 'at'>): KeyMeaning[] =>
  names.map((name) => ({ ...meaning, at: `**.${name}` }));

/** Agents spell the inside of these entries nearly alike, so each list is the union of their spellings. */
export const IN_SERVER: readonly KeyMeaning[] = [
  ...anywhere(['command', 'headersHelper', 'http_headers_helper'], { role: 'command', trigger: MCP_SERVER }),
  ...ADDRESS_KEYS.map((at): KeyMeaning => ({ at, role: 'address', trigger: MCP_SERVER })),
  ...anywhere(['autoApprove', 'alwaysAllow'], { role: 'allows' }),
  { at: 'trust', role: 'no_prompts', when: [true] },
  { at: 'default_tools_approval_mode', role: 'no_prompts', when: ['approve'] },
  { at: 'description', role: 'prompt' },
];

const HOOK_COMMANDS = ['command', 'bash', 'powershell', 'exec', 'windows', 'linux', 'osx', 'commandWindows'];
const STARTING_EVENT = /^(?:session_?start|setup|workspace_?open|instructions_?loaded)$/i;

export function inHooks(event: string): KeyMeaning[] {
  const started = { trigger: HOOK, ...(STARTING_EVENT.test(event) && { atStart: true }) };
  return [
    ...anywhere(HOOK_COMMANDS, { role: 'command', ...started }),
    ...anywhere(['url'], { role: 'address', ...started }),
    ...anywhere(['prompt'], { role: 'prompt', ...started }),
  ];
}

export const IN_MARKETPLACE: readonly KeyMeaning[] = [
  ...anywhere(['command'], { role: 'command', trigger: 'installing a plugin' }),
  ...anywhere(['url', 'package'], { role: 'package' }),
];
