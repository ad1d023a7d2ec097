/** An importer for block lists in the form of a hosts file: `0.0.0.0 bad.example other.example # comment`. */

const SINKS = new Set(['0.0.0.0', '127.0.0.1', '::', '::1']);
const THIS_MACHINE = /^(?:localhost(?:\.localdomain)?|ip6-\w+)$/;

/** It only reads. The host refangs and checks each domain, and merges the result with what it knows. */
function read({ text, name }, { severity }) {
  const iocs = [];
  const errors = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const position = `line ${index + 1}`;
    const [address, ...domains] = line.replace(/#.*/, '').trim().split(/\s+/);
    if (address === '') continue;
    if (!SINKS.has(address) || domains.length === 0) {
      errors.push(`${position}: it blocks no domain`);
      continue;
    }
    for (const value of domains) if (!THIS_MACHINE.test(value)) iocs.push({ type: 'domain', value, position });
  }
  const signatures = iocs.map(({ type, value, position }) => ({
    pattern_type: 'ioc',
    pattern_value: value,
    ioc_type: type,
    severity,
    position,
  }));
  return { campaigns: iocs.length > 0 ? [{ name, iocs, signatures }] : [], errors };
}

export default {
  name: 'hosts-file',
  contract: 1,
  description: 'Imports the domains that a hosts file blocks',
  options: {
    type: 'object',
    additionalProperties: false,
    properties: { severity: { enum: ['critical', 'high', 'medium', 'low'], default: 'medium' } },
  },
  importers: [{ id: 'hosts', create: ({ options }) => ({ read: (document) => read(document, options) }) }],
};
