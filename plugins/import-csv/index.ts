import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';

export default {
  name: 'import-csv',
  contract: CONTRACT_VERSION,
  description: 'Imports indicators from CSV, URLhaus and ThreatFox exports too',
  importers: [{ id: 'csv', create: async () => ({ read: (await import('./read-csv.js')).readCsv }) }],
} satisfies Plugin;
