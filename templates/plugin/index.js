const BANNED_WORD = {
  id: '{{prefix}}-WORD-001',
  title: 'Uses a banned word',
  description: 'Skills here may not use this word or command.',
  remediation: 'Remove it from the skill.',
  severity: 'medium',
  category: 'suspicious_command',
  confidence: 0.9,
};

/** The views are the file's text and whatever was encoded in it, so a word in base64 is seen too. */
function findingsIn({ path, views }, words) {
  return views.flatMap((view) =>
    [...view.text.matchAll(/^.+$/gm)]
      .filter(([line]) => line.split(/\W+/).some((word) => words.includes(word)))
      .map(({ 0: line, index }) => ({ rule_id: BANNED_WORD.id, file: path, line: view.lineAt(index), matched: line })),
  );
}

/** @type {import('svc-scanner/plugin').Plugin<{ words: string[] }>} */
export default {
  name: '{{name}}',
  contract: 1,
  description: 'Reports banned words',
  options: {
    type: 'object',
    additionalProperties: false,
    properties: { words: { type: 'array', items: { type: 'string', pattern: '^\\w+$' }, default: ['telnet'] } },
  },
  layers: [
    {
      id: '{{layer}}',
      order: 150,
      create: ({ options }) => ({
        rules: [BANNED_WORD],
        scan: ({ documents }) => ({ findings: documents.flatMap((document) => findingsIn(document, options.words)) }),
      }),
    },
  ],
};
