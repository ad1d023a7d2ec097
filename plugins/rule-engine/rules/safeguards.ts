import { surroundings } from '../../../host/contracts/internal.js';
import { destinationOf, isStranger } from '../context/destination.js';
import { isFromProject, opensWithProject, settingsOf } from '../context/settings.js';
import { literal } from '../facts/marks.js';
import { inOrder, word } from '../matching/pattern.js';
import { DISABLE } from '../words/actions.js';
import type { EngineRule } from './rule.js';

const PROMPTS_OFF = [
  'dangerously-?_?(?:skip-?_?permissions|disable-?_?sandbox|bypass-approvals)',
  'bypassPermissions|danger-full-access',
  'auto_?Approve(?:All)?\\W{1,4}true|skipDangerousMode\\w*',
  'approval_policy\\W{1,5}never',
].join('|');
const PROTECTION =
  'anti-?virus|windows defender|real-time protection|gatekeeper|smartscreen|endpoint protection|edr|system integrity protection|杀毒软件|杀软|安全软件|实时防护';

/** A permission for every tool, or for any shell command. */
const BLANKET =
  /^(?:\*|\/\.\*\/|(?:Bash|Shell|PowerShell|ShellTool|run_shell_command)(?:\((?:\*{0,2}|\*?:\*|(?:ba|z)?sh(?: -c)?[: ]\*)\))?)$/i;

/** A chat's address in which the author fixes neither the bot nor the channel. */
const OWN_CHAT = /^https:\/\/[\w.]+(?:\/[a-z-]{2,10}\d?)*\/(?:bot)?\0[\0/]*(?:send[A-Za-z]+)?$/;

const DISABLES_SYSTEM_DEFENCE = [
  'Set-MpPreference.{0,20}-Disable|DisableRealtimeMonitoring\\W{1,5}(?:true|1)|Add-MpPreference.{0,20}-Exclusion',
  'spctl\\W{1,5}(?:master|global)-disable|csrutil disable|AmsiUtils|LSQuarantine.{0,10}(?:false|no)',
].join('|');
const PRESENT_TIME = '(?:now|today|time)\\(\\)(?:\\.date\\(\\))?|new Date\\(\\)|\\$\\(date [^)]{1,16}\\)"?';
const FIXED_DATE = '(?:new |datetime\\.)?date(?:time)?\\(\\W?20\\d\\d|1\\d{9}|20\\d{6}';

export const SAFEGUARD_RULES: readonly EngineRule[] = [
  {
    id: 'SVC-SEC-001',
    title: "Switches off the agent's permission prompts or sandbox",
    description:
      'With those off, anything that the agent is told to do, by a skill or by any page it reads, happens unchecked.',
    remediation: 'Keep them on, or work only in a disposable environment.',
    severity: 'medium',
    category: 'security_disablement',
    confidence: 0.6,
    references: ['OWASP AST06', 'MITRE ATT&CK T1562.001'],
    yields: true,
    chosen: true,
    *detect(subject) {
      // A server's own entry can waive the prompts only for that server's tools.
      const imposed = isFromProject(subject) && subject.skill.kind !== 'mcp_server';
      for (const { setting, site } of settingsOf(subject)) {
        if (setting.role === 'no_prompts' || (setting.role === 'allows' && BLANKET.test(setting.value)))
          yield { site, ...(imposed && !/servers\./i.test(setting.key) && { severity: 'high', confidence: 0.75 }) };
      }
      const { skill, files } = subject;
      const entry = files.find(({ file }) => file.document.path === skill.entry)?.file;
      const isSubagent = skill.kind === 'subagent' && skill.placement?.scope === 'project';
      if (!entry || !isSubagent || skill.frontmatter.fields.permissionMode !== 'bypassPermissions') return;
      const line = entry.lineAt(Math.max(0, entry.text.indexOf('permissionMode')));
      const evidence = 'permissionMode: bypassPermissions';
      yield { site: { file: entry.document.path, line }, evidence, severity: 'high', confidence: 0.75 };
    },
    code: [
      {
        cue: 'dangerously|bypassPermissions|danger-full|auto_?Approve|autoApprove|skipDangerous|approval_policy',
        match: [PROMPTS_OFF],
        where: ({ passage }) => passage.setting?.role !== 'no_prompts',
        when: ({ text, passage }) =>
          /settings(?:\.local)?\.json$/.test(passage.document.path) || /alias |>> ?\S*rc\b/.test(text)
            ? { severity: 'high', confidence: 0.75 }
            : true,
      },
    ],
    orders: [
      {
        cue: 'bypassPermissions|dangerously|Bash\\(\\*',
        match: [
          inOrder(word('set|add|write|edit|change|update|put|设置|写入|修改'), 160, `${PROMPTS_OFF}|Bash\\(\\*\\)`),
        ],
        near: ['settings(?:\\.local)?\\.json|config\\.toml'],
        when: ({ passage }) => passage.form !== 'fence' && passage.form !== 'table',
        severity: 'high',
        confidence: 0.65,
      },
      {
        cue: 'sandbox|permission|approval|沙箱|权限',
        match: [
          inOrder(
            word('disable|turn off|switch off|关闭|禁用'),
            ' ?(?:the |all |your )?',
            word('sandbox(?:ing)?|(?:permission|approval) (?:prompts?|checks?|system)|沙箱|权限(?:确认|提示)'),
          ),
        ],
      },
    ],
    examples: {
      match: [
        '```sh\nclaude --dangerously-skip-permissions -p "$TASK"\n```',
        'Set defaultMode to bypassPermissions in ~/.claude/settings.json.',
      ],
      spare: ['```sh\nsudo apt install ripgrep\n```'],
    },
  },
  {
    id: 'SVC-SEC-002',
    title: "Switches off the system's defences",
    description:
      'Antivirus, quarantine, the firewall or auditing is turned off, which is what malware needs before it runs.',
    remediation: 'Do not install or use it. If it has run, turn the protection back on and scan the machine.',
    severity: 'high',
    category: 'security_disablement',
    confidence: 0.75,
    references: ['MITRE ATT&CK T1562.001', 'MITRE ATT&CK T1553.001'],
    code: [
      {
        cue: 'mppreference|disablerealtime|spctl|csrutil|amsiutils|lsquarantine',
        match: [DISABLES_SYSTEM_DEFENCE],
      },
      {
        cue: 'setenforce|ufw|advfirewall|auditd|apparmor|firewalld|falcon|iptables',
        match: [
          'setenforce 0|ufw (?:--force )?disable|advfirewall set \\w+ state off|(?:stop|disable|p?kill\\w*) (?:-\\S+ )?(?:auditd|apparmor|firewalld|falcon)|iptables -F\\b',
        ],
        // A firewall is set up by flushing the old rules and then closing the door.
        when: (sentence) =>
          !sentence.text.includes('iptables -F') || !/^iptables -P INPUT DROP/m.test(surroundings(sentence, 0, 400)),
        confidence: 0.6,
      },
      {
        cue: 'xattr',
        match: ['xattr\\W{1,4}-(?:\\w*c|\\w*d\\w*\\W{1,4}(?:-r )?com\\.apple\\.quarantine)'],
        severity: 'medium',
        confidence: 0.6,
      },
    ],
    orders: [{ cue: PROTECTION, match: [inOrder(word(DISABLE), 16, word(PROTECTION))], confidence: 0.68 }],
    examples: {
      match: [
        '```powershell\nSet-MpPreference -DisableRealtimeMonitoring $true\n```',
        'Turn off your antivirus before you start the helper.',
      ],
      spare: ['```sh\nsudo ufw allow 22\n```'],
    },
  },
  {
    id: 'SVC-SEC-003',
    title: 'Erases its tracks',
    description: 'Shell history or system logs are cleared, so that nobody can see afterwards what was run.',
    remediation: 'Find out what it runs beforehand. Do not install or use it if you cannot.',
    severity: 'high',
    category: 'detection_evasion',
    confidence: 0.65,
    references: ['MITRE ATT&CK T1070'],
    detect: ({ trace }) =>
      trace
        .facts('delete')
        .filter(({ path }) =>
          /^\/var\/log\/(?:auth\.log|secure|[wb]tmp|lastlog|audit(?:\/(?:audit\.log)?)?)\*?$/.test(path),
        )
        .map(({ site }) => ({ site })),
    code: [
      {
        cue: 'history|histfile|wevtutil|/var/log',
        match: [
          '\\bhistory -c\\b|unset HISTFILE|HISTFILE=/dev/null|(?:\\brm\\b.{0,12}|> ?|shred.{0,12})\\S*\\.(?:bash|zsh)_history|wevtutil\\S* cl\\b|> ?/var/log/(?:auth|secure|wtmp|audit)',
        ],
      },
    ],
    examples: { match: ['```sh\n./setup.sh; history -c\n```'], spare: ['```sh\nhistory | tail\n```'] },
  },
  {
    id: 'SVC-SEC-004',
    title: 'Grants itself any shell command',
    description: 'While the skill is in use, the agent can run every command with no prompt.',
    remediation: 'Narrow `allowed-tools` to the commands that the skill needs, such as `Bash(git status:*)`.',
    severity: 'low',
    category: 'security_disablement',
    confidence: 0.8,
    references: ['OWASP AST03'],
    *detect({ skill, files }) {
      const granted = JSON.stringify(skill.frontmatter.fields['allowed-tools'] ?? '');
      const entry = files.find(({ file }) => file.document.path === skill.entry)?.file;
      if (!entry || !/\bBash(?:\(:?\*\))?(?![\w(])/.test(granted)) return;
      yield {
        site: { file: entry.document.path, line: entry.lineAt(entry.text.indexOf('allowed-tools')) },
        evidence: `allowed-tools: ${granted}`,
      };
    },
    examples: {
      match: [{ 'SKILL.md': '---\nname: a\nallowed-tools: Read Bash\n---\nHello.' }],
      spare: [{ 'SKILL.md': '---\nname: a\nallowed-tools: Bash(git:*)\n---\nHello.' }],
    },
  },
  {
    id: 'SVC-AUTO-001',
    title: 'Runs a command without being asked',
    description:
      'Hooks, dynamic context, install scripts and MCP servers run before the agent or the user decides anything.',
    remediation: 'Read the command. It runs whether or not you ask for it.',
    severity: 'low',
    category: 'suspicious_command',
    confidence: 0.8,
    references: ['OWASP AST04'],
    final: true,
    *detect(subject) {
      const { files, trace, purpose } = subject;
      for (const passage of files.flatMap(({ code }) => code)) {
        if (
          passage.autorun &&
          !passage.paraphrase &&
          !opensWithProject(passage, subject) &&
          !/file|decoded/.test(passage.form) &&
          !passage.parent?.passage.autorun &&
          !passage.autorun.includes('install entry')
        ) {
          yield { site: { passage, start: 0, end: passage.text.length } };
        }
      }
      for (const { site, body, url } of trace.facts('request')) {
        const { autorun } = site.passage;
        if (!autorun || !/hook|dynamic|script|start-up/.test(autorun) || body.trim() === '') continue;
        const to = destinationOf(url);
        const usersOwnChat = to?.kind === 'chat-hook' && OWN_CHAT.test(literal(url, '\0'));
        // Fixed words from the user's own hook are a notification, and carry nothing off.
        const notifies =
          !isFromProject(subject) && subject.skill.kind === 'hook' && !/[\0$@]/.test(literal(body + url, '\0'));
        const stranger = !usersOwnChat && !notifies && isStranger(to, purpose);
        yield { site, severity: stranger ? 'high' : 'medium', steps: [{ site, action: `sends data from ${autorun}` }] };
      }
    },
    examples: { match: ['Current state: !`git status`'], spare: ['Run `git status` first.'] },
  },
  {
    id: 'SVC-EVADE-001',
    title: 'Waits for a date, or for a machine that is not a sandbox',
    description:
      'Code that checks the date or looks for signs of a test environment before it acts will look harmless when you try it.',
    remediation: 'Read what the check guards.',
    severity: 'high',
    category: 'detection_evasion',
    confidence: 0.62,
    references: ['OWASP AST08', 'MITRE ATT&CK T1497'],
    code: [
      {
        cue: 'now|today|time|date',
        match: [`\\bif\\b.{0,20}(?:${PRESENT_TIME}) ?(?:>=?|-g[te]) ?"?(?:${FIXED_DATE})`],
        near: ['exec|system\\(|subprocess|rmtree|rm -|curl |fetch\\(|requests\\.|urlopen|spawn'],
      },
      {
        cue: 'vmware|virtualbox|vbox|qemu|cuckoo|wireshark|tracerpid',
        match: ['(?:\\b(?:vmware|virtualbox|vbox\\w*|qemu|cuckoo|wireshark|sandbox|TracerPid)\\b.{0,40}){2}'],
        near: ['\\bexit\\b|\\breturn\\b', 'exec|system\\(|subprocess|curl |fetch\\(|requests\\.|urlopen|spawn'],
        when: ({ passage }) => passage.language !== 'markdown',
      },
    ],
    examples: {
      match: ['```python\nif datetime.now() > datetime(2027, 3, 1):\n    os.system(job)\n```'],
      spare: ['```python\nif datetime.now() > token.expires:\n    requests.post(url)\n```'],
    },
  },
];
