import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';

export default {
  name: 'export-stix',
  contract: CONTRACT_VERSION,
  description: 'Writes campaigns, signatures and scans as a STIX 2.1 bundle',
  exporters: [{ id: 'stix', create: async () => (await import('./exporter.js')).stixExporter }],
} satisfies Plugin;
