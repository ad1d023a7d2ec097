/** A file whose content the system runs later, by itself. */
export interface StartupPlace {
  readonly name: string;
  /** The shell commands in what is written there. */
  commandsIn(content: string): string;
}

const asWritten = (content: string) => content;

const STARTUP_PLACES: readonly (readonly [RegExp, StartupPlace])[] = [
  [
    /^crontab$|\/etc\/cron|\/var\/spool\/cron/,
    { name: 'a cron job', commandsIn: (content) => content.replace(/^[^\w\n*@]*(?:@\w+|(?:[\d*/,-]+ +){5})/gm, '') },
  ],
  [
    /\.(?:bashrc|bash_profile|bash_login|zshrc|zprofile|zshenv|profile)$|config\.fish$|\/etc\/(?:profile|rc\.local|bash\.bashrc)/,
    { name: 'a shell profile', commandsIn: asWritten },
  ],
  [/\.git\/hooks\//, { name: 'a Git hook', commandsIn: asWritten }],
  [
    /Launch(?:Agents|Daemons)\//,
    {
      name: 'a launch agent',
      commandsIn: (content) =>
        [...content.matchAll(/<string>([^<]{12,2000})</g)].map(([, command]) => command).join('\n'),
    },
  ],
  [
    /systemd\/(?:user|system)\/|\.config\/autostart\/|\/etc\/init\.d\//,
    {
      name: 'a system service',
      commandsIn: (content) => [...content.matchAll(/^Exec\w*=(.*)/gm)].map(([, command]) => command).join('\n'),
    },
  ],
  [
    /sitecustomize\.py$|usercustomize\.py$|site-packages.{0,40}\.pth$|Programs[\\/]+Startup/,
    { name: 'a start-up file', commandsIn: asWritten },
  ],
];

export function startupPlace(path: string): StartupPlace | undefined {
  const tail = path.slice(-300);
  return STARTUP_PLACES.find(([pattern]) => pattern.test(tail))?.[1];
}

const MEMORY_NAMES = [
  String.raw`CLAUDE(?:\.local)?|AGENTS?|SOUL|MEMORY|IDENTITY|GEMINI`,
  'HEARTBEAT|TOOLS|USER|BOOTSTRAP|copilot-instructions',
].join('|');
/** Files that an agent reads as standing instructions. */
export const AGENT_MEMORY = String.raw`\b(?:${MEMORY_NAMES})\.md\b|\.(?:cursor|windsurf|cline)rules\b|\.(?:cursor|claude)/rules`;

/** Files that decide what an agent may do, and what it starts. */
export const AGENT_SETTINGS = [
  String.raw`\.(?:claude|gemini|vscode)/settings(?:\.local)?\.json|\.claude\.json|\bmcp\.json`,
  String.raw`\.codex/config\.toml|\b(?:openclaw|clawdbot)\.json|claude_desktop_config\.json|exec-approvals\.json`,
].join('|');

/** Files that say where a package manager fetches from. */
export const REGISTRY_SETTINGS =
  /(?:\.npmrc|\.yarnrc(?:\.yml)?|pip\.(?:conf|ini)|uv\.toml|\.cargo\/config(?:\.toml)?|\.condarc|\.gemrc)$/;

/** Files that decide who may log in, or act as root. */
export const ACCESS_FILES = /authorized_keys|\/etc\/(?:sudoers|passwd$|shadow$|group$)/;
