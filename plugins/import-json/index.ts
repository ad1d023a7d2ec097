import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';

export default {
  name: 'import-json',
  contract: CONTRACT_VERSION,
  description: 'Imports campaigns with their IOCs and signatures from JSON',
  importers: [{ id: 'json', create: async () => ({ read: (await import('./read-json.js')).readJson }) }],
} satisfies Plugin;
