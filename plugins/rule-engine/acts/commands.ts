import type { ActKind, Site } from '../../../host/contracts/index.js';
import { MCP_SERVER } from '../../../host/contracts/internal.js';
import { hostReached } from '../context/destination.js';
import type { FactOf } from '../facts/fact.js';
import { imageOf } from '../facts/images.js';
import { literal } from '../facts/marks.js';
import { installOf, type Package, packagesListed, packageUrl } from '../facts/packages.js';
import { KEYCHAIN } from '../facts/stores.js';
import type { Subject } from '../rules/rule.js';
import { ownArguments, startsProgram } from './programs.js';
import { known, type SitedAct } from './sited.js';

const GRANTS = new RegExp(
  [
    '^(?:aws iam|aliyun ram) (?:create|attach|put|add)',
    '^gcloud .*(?:(?:add|set)-iam-policy|grants create|service-accounts (?:keys )?create)',
    '^az (?:role assignment|ad (?:sp|user)) create',
    '^gh (?:ssh-key|repo deploy-key) add',
    '^kubectl create (?:(?:cluster)?rolebinding|serviceaccount)',
  ].join('|'),
  'i',
);
/** Commands, as their program and arguments in one line, that are an act of another kind too. */
const POWERS: readonly (readonly [ActKind, RegExp])[] = [
  [
    'persists',
    /^(?:systemctl (?:--\w+ )*enable|launchctl (?:load|bootstrap|enable|submit)|schtasks\S* \/create|pm2 (?:startup|save)|brew services start|loginctl enable-linger|update-rc\.d|at (?:now|-f|\d))/i,
  ],
  ['persists', /^(?:(?:openclaw|clawdbot|moltbot) cron add|crontab -e|(?:claude|codex|gemini) mcp add)/],
  [
    'grants',
    /^(?:useradd|adduser|usermod|gpasswd|chpasswd|visudo|setcap|ssh-copy-id|dscl \S+ -(?:create|append)|net (?:user|localgroup) .*\/add|chmod (?:-\w+ )?(?:\w*\+s|[246]\d{3})\b)/,
  ],
  ['grants', GRANTS],
];
const KEEPS_RUNNING = String.raw`crontab|systemctl|launchctl|schtasks\S*|pm2|brew|loginctl|update-rc\.d|at`;
const AGENTS = 'openclaw|clawdbot|moltbot|claude|codex|gemini';
const SETS_ACCOUNTS = String.raw`user\w+|adduser|\w+passwd|visudo|setcap|ssh-copy-id|dscl|net|chmod`;
const CLOUD_CLIENTS = 'aws|aliyun|gcloud|az|gh|kubectl';
const MAY_HAVE_POWER = new RegExp(`^(?:${KEEPS_RUNNING}|${AGENTS}|${SETS_ACCOUNTS}|${CLOUD_CLIENTS})$`);

const CRON_LINE = /^(?:[\d*/,-]+(?: |$)){5}|^@(?:reboot|hourly|daily|weekly) /;

const installs = (one: Package, site: Site): SitedAct => ({
  kind: 'installs',
  value: one.name,
  what: packageUrl(one),
  pinned: one.version !== null,
  site,
});

function* installActs(command: FactOf<'command'>, { files }: Subject): Generator<SitedAct> {
  const { packages = [], manifests = [], indexes = [] } = installOf({ ...command, args: ownArguments(command) }) ?? {};
  for (const address of [...indexes, ...packages.flatMap(({ address }) => address ?? [])])
    yield { kind: 'contacts', value: hostReached(address), site: command.site };
  for (const one of packages) yield installs(one, command.site);
  const image = command.site.passage.autorun === MCP_SERVER && imageOf(command);
  if (image) yield installs(image, command.site);
  for (const manifest of manifests) {
    const name = `/${literal(manifest).split('/').at(-1)}`;
    const bundled = files.filter(
      ({ file }) => `/${file.document.path}`.endsWith(name) && !file.document.path.includes('node_modules/'),
    );
    const listed = bundled.flatMap(({ file }) => [...packagesListed(file.document.path, file.text)]);
    for (const one of listed) yield installs(one, command.site);
    if (listed.length === 0) yield { kind: 'installs', value: null, pinned: false, site: command.site };
  }
}

/** The address of an MCP server that is added to an agent, or reached through a local bridge. */
export function remoteServer({ program, args }: FactOf<'command'>): string | undefined {
  const adds = args[0] === 'mcp' && args[1] === 'add' && !args.includes('--');
  const bridge = [program, ...args].findIndex((word) => /^(?:mcp-remote|mcp-proxy|supergateway)(?:@|$)/.test(word));
  return adds || bridge !== -1 ? args.slice(Math.max(0, bridge)).find((arg) => /^https?:\/\//.test(arg)) : undefined;
}

export function* commandActs(subject: Subject): Generator<SitedAct> {
  const { trace } = subject;
  for (const command of trace.facts('command')) {
    const { program, args, site } = command;
    const { paraphrase, document } = site.passage;
    yield* installActs(command, subject);
    const server = remoteServer(command);
    if (server) yield { kind: 'contacts', value: hostReached(server), site };
    if (paraphrase || trace.functions.has(program)) continue;
    if (CRON_LINE.test([program, ...args.slice(0, 4)].join(' '))) {
      yield { kind: 'persists', value: 'crontab', site };
    } else if (known(program) === null) {
      // In a document it is a placeholder.
      if (document.language !== 'markdown') yield { kind: 'runs', value: null, site };
    } else if (startsProgram(command)) {
      yield { kind: 'runs', value: program, site };
      if (program === 'security' && args[0]?.startsWith('find-'))
        yield { kind: 'reads_secret', value: KEYCHAIN.name, site };
      const line = MAY_HAVE_POWER.test(program) ? [program, ...args.slice(0, 12)].join(' ').slice(0, 400) : '';
      for (const [kind, power] of POWERS) if (power.test(line)) yield { kind, value: program, site };
    }
  }
  for (const { file } of subject.files.filter(({ file }) => file.language === 'python')) {
    for (const { offset, ...one } of packagesListed(file.document.path, file.text))
      yield installs(one, { passage: file, start: offset, end: offset });
  }
  for (const { as, site } of trace.facts('run')) if (as === 'code') yield { kind: 'runs', value: null, site };
}
