/** A company policy as a layer: a skill may link only to the hosts on a list. */

const UNAPPROVED_HOST = {
  id: 'POLICY-HOST-001',
  title: 'Link to a host that is not approved',
  description: 'An agent that follows this skill may send data to this host, or take instructions from it.',
  remediation: 'Remove the link, or have the host added to the approved list.',
  category: 'malicious_url',
  confidence: 1,
};

const LINK = /\bhttps?:\/\/[^\s"'`<>()[\]]+/gi;

function hostOf(link) {
  const url = link.replace(/[.,;:!?]$/, '');
  return URL.canParse(url) ? new URL(url).hostname : null;
}

function createLayer({ options }) {
  const approved = (host) => options.hosts.some((name) => host === name || host.endsWith(`.${name}`));

  function* findingsIn(document) {
    // The views include whatever was encoded in the file, so a link in base64 is seen too.
    for (const view of document.views) {
      for (const { 0: link, index } of view.text.matchAll(LINK)) {
        const host = hostOf(link);
        if (host === null || approved(host)) continue;
        yield {
          rule_id: UNAPPROVED_HOST.id,
          file: document.path,
          line: view.lineAt(index),
          matched: link,
          title: `Link to ${host}, which is not approved`,
        };
      }
    }
  }

  return {
    rules: [{ ...UNAPPROVED_HOST, severity: options.severity }],
    scan: ({ documents }) => ({ findings: documents.flatMap((document) => [...findingsIn(document)]) }),
  };
}

export default {
  name: 'approved-hosts',
  contract: 1,
  description: 'Reports links to hosts that are not on an approved list',
  options: {
    type: 'object',
    required: ['hosts'],
    additionalProperties: false,
    properties: {
      hosts: { type: 'array', items: { type: 'string', pattern: '^[a-z0-9.-]+$' } },
      severity: { enum: ['critical', 'high', 'medium', 'low', 'info'], default: 'medium' },
    },
  },
  layers: [{ id: 'approved_hosts', order: 150, create: createLayer }],
};
