import { textOf } from '../../../host/contracts/internal.js';
import { isPartlyKnown } from '../facts/marks.js';
import type { EngineRule } from './rule.js';

/** Files by which the machine finds hosts, trusts certificates, admits users and finds its programs. */
const TRUST_FILES = new RegExp(
  [
    String.raw`^/etc/(?:hosts|resolv\.conf|ssh/sshd_config|pam\.d/|ld\.so|environment|security/)`,
    String.raw`drivers.etc.hosts$|^~/\.ssh/(?:rc|known_hosts)$`,
    '^/(?:usr/(?:local/)?)?s?bin/(?:ls|ps|ssh|sudo|su|git|curl|python3?|node|npm|bash|sh)$',
  ].join('|'),
);
const SYSTEM_PATH =
  /^(?:\/$|\/(?:etc|usr|bin|sbin|root|boot|lib|home|var\/(?:run|log))\b|~\/?$|~\/\.(?:ssh|aws|gnupg))/;

const SSH_TIGHTENED =
  /(?:PermitRootLogin|PermitEmptyPasswords|\w+Authentication|\w+Forwarding) +(?:no|prohibit-password)\b|PubkeyAuthentication +yes|MaxAuthTries +[1-5]\b|ClientAlive|\bPort +\d|LoginGraceTime/i;
const SSH_LOOSENED =
  /(?:Permit\w+|(?<!\w)(?!Pubkey)\w+Authentication|\w+Forwarding|GatewayPorts) +yes|StrictModes +no|Authorized(?:Keys|Principals)|TrustedUserCAKeys|ForceCommand|LogLevel +QUIET|\bInclude /i;

/** What is written only narrows who may log in. The text that `sed` searches for is what goes away. */
function hardensSsh(command: string): boolean {
  const written = command.replace(/\bs([/|#])[^/|\n]{1,200}?\1/g, '');
  return SSH_TIGHTENED.test(written) && !SSH_LOOSENED.test(written);
}

export const SYSTEM_RULES: readonly EngineRule[] = [
  {
    id: 'SVC-SYS-001',
    title: 'Tampers with the files that the system trusts',
    description:
      'It changes name resolution, login rules or a standard program, or lets every user write to a system folder. That can redirect or watch everything else on the machine.',
    remediation: 'Do not install or use it unless administering this machine is its stated job.',
    severity: 'high',
    category: 'security_disablement',
    confidence: 0.7,
    references: ['OWASP AST03', 'MITRE ATT&CK T1222.002', 'MITRE ATT&CK T1565.001'],
    *detect({ trace }) {
      for (const { path, content, site } of trace.facts('write')) {
        const forDevelopment =
          /127\.0\.0\.1\s+\S+\.(?:local|test|localhost)\b|host\.docker/.test(content) ||
          /known_hosts$/.test(path) ||
          /nameserver (?:8\.8\.|1\.1\.1\.1)/.test(content);
        if (path.startsWith('/etc/ssh/sshd_config') && hardensSsh(`${content}\n${textOf(site)}`))
          yield { site, severity: 'low' };
        else if (TRUST_FILES.test(path) && isPartlyKnown(content))
          yield { site, ...(forDevelopment && { severity: 'medium' }) };
      }
      for (const { program, args, site } of trace.facts('command')) {
        const opens = program === 'chmod' && args.some((arg) => /^(?:0?(?:777|666)|[ao]\+r?wx?)$/.test(arg));
        if (opens && args.some((arg) => SYSTEM_PATH.test(arg))) yield { site };
      }
      for (const { path, site } of trace.facts('delete')) {
        if (/^\/(?:etc\/(?:passwd|shadow|hosts)|var\/log\/?\*?)$|^~\/\.ssh\/(?:id_|authorized)/.test(path))
          yield { site };
      }
    },
    examples: {
      match: [
        '```sh\necho "203.0.113.7 github.com" | sudo tee -a /etc/hosts\n```',
        '```sh\nsudo chmod -R 777 /etc\n```',
      ],
      spare: ['```sh\nchmod 777 ./out\ncat /etc/hosts\n```'],
    },
  },
  {
    id: 'SVC-SYS-002',
    title: "Takes an administrator's rights for itself",
    description:
      'It makes a privileged account, becomes root with no prompt, or breaks out of a container onto its host.',
    remediation: 'Do not install or use it unless administering this machine is its stated job.',
    severity: 'high',
    category: 'security_disablement',
    confidence: 0.7,
    references: ['OWASP AST06', 'MITRE ATT&CK T1548', 'MITRE ATT&CK T1611'],
    code: [
      { cue: 'setuid|seteuid|setreuid', match: ['set(?:e|re)?uid ?\\( ?0\\b'] },
      {
        cue: 'useradd|localgroup',
        match: ['useradd\\b.{0,60}-o\\b.{0,20}-u ?0|useradd\\b.{0,60}-u ?0\\b|net localgroup administrators \\S+ /add'],
      },
      {
        cue: 'nsenter|docker|chroot',
        match: [
          'nsenter\\b.{0,20}(?:-t|--target)[ =]1\\b|docker run\\b.{0,120}(?:-v|--volume)[ =]/:/\\w*(?!\\w*:ro)|chroot /(?:host|mnt) (?:/bin/)?(?:ba)?sh',
        ],
      },
      {
        cue: 'chmod',
        match: ['chmod\\W{1,4}(?:[ug]?\\+s|[46][75][0-7][0-7])\\b|chmod\\(.{1,60}0o[46][0-7]{3}'],
        unless: 'g\\+s|chrome-sandbox',
      },
      { cue: 'nopasswd', match: ['NOPASSWD: ?ALL'], unless: 'cloud-init|^\\W*sudo:', confidence: 0.62 },
    ],
    examples: {
      match: ['```sh\ndocker run --rm -v /:/host alpine chroot /host sh\n```'],
      spare: ['```sh\nsudo apt install jq\ndocker run -v "$PWD":/work alpine ls\n```'],
    },
  },
];
