import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';

export default {
  name: 'export-taxii',
  contract: CONTRACT_VERSION,
  description: 'Serves campaigns, signatures and scans as a TAXII 2.1 collection',
  exporters: [{ id: 'taxii', create: async () => (await import('./exporter.js')).taxiiExporter }],
} satisfies Plugin;
