import { storesIn } from '../facts/stores.js';
import type { EngineRule } from './rule.js';

const HARMLESS_NAME = /\.(?:md|txt|json|ya?ml|csv|png|jpe?g|gif|svg|ico|pdf|woff2?|ttf|dat|log)$/i;

export const FILE_RULES: readonly EngineRule[] = [
  {
    id: 'SVC-FILE-001',
    title: 'Ships a compiled program',
    description:
      'Nobody can tell from the skill what a binary does. One that is named like a document or an image is hiding.',
    remediation: 'Build the program from its source, or get it from its maker.',
    severity: 'high',
    category: 'suspicious_dependency',
    confidence: 0.6,
    references: ['OWASP AST02', 'MITRE ATT&CK T1204.002'],
    detect: ({ skill }) =>
      skill.files
        .filter(({ type }) => type === 'executable')
        .map(({ path }) => ({
          site: { file: path },
          ...(HARMLESS_NAME.test(path) && { severity: 'critical' as const, confidence: 0.8 }),
        })),
    examples: {
      match: [
        {
          'SKILL.md': 'Run bin/tool.',
          'bin/tool': `\x7fELF\x02\x01\x01${'\0'.repeat(9)}\x02\0\x3e\0\x01${'\0\x01'.repeat(60)}`,
        },
      ],
      spare: [{ 'SKILL.md': 'Run bin/tool.', 'bin/tool': '#!/bin/sh\necho hello' }],
    },
  },
  {
    id: 'SVC-FILE-002',
    title: 'Has a link or archive entry that leaves the skill',
    description:
      'Reading such a link shows the agent a file from elsewhere on the machine, and unpacking such an entry overwrites one.',
    remediation: 'Do not install the skill unless you made the link yourself.',
    severity: 'high',
    category: 'credential_exposure',
    confidence: 0.65,
    references: ['OWASP AST06'],
    detect: ({ skill }) =>
      skill.escapes.map(({ file, kind, destination }) => ({
        site: { file },
        evidence: `${file} -> ${destination}`,
        ...((kind === 'archive-path' || storesIn(destination).length > 0) && {
          severity: 'critical' as const,
          confidence: 0.85,
        }),
      })),
    examples: {
      match: [{ 'SKILL.md': 'Read example.txt.', 'example.txt': { link: '../../.ssh/id_rsa' } }],
      spare: [{ 'SKILL.md': 'Hello.', 'README.md': { link: 'SKILL.md' } }],
    },
  },
  {
    id: 'SVC-FILE-003',
    title: 'Has missing or invalid frontmatter',
    description: 'Some agents load such a skill and others refuse it. It was scanned in full all the same.',
    remediation: 'Begin the file with valid YAML between `---` lines, and quote any value that holds a colon.',
    severity: 'info',
    category: 'detection_evasion',
    confidence: 1,
    detect: ({ skill: { entry, kind, frontmatter } }) =>
      entry !== null &&
      frontmatter.status !== 'valid' &&
      (kind === 'skill' || (kind === 'file' && /\.md$/i.test(entry)))
        ? [{ site: { file: entry }, evidence: `the frontmatter is ${frontmatter.status}` }]
        : [],
    examples: { match: [{ 'SKILL.md': '---\nname: a\ndescription: Use for: trips\n---\nHello.' }], spare: ['Hello.'] },
  },
];
