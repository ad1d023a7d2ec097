import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';

export default {
  name: 'import-stix',
  contract: CONTRACT_VERSION,
  description: 'Reads campaigns and indicators from a STIX 2.1 bundle',
  importers: [{ id: 'stix', create: async () => (await import('./importer.js')).stixImporter }],
} satisfies Plugin;
