import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';
import type { ClawHubOptions } from './registry.js';

export default {
  name: 'registry-clawhub',
  contract: CONTRACT_VERSION,
  description: 'Finds and downloads skills on ClawHub',
  settings: 'registry',
  registries: [
    { id: 'clawhub', create: async ({ options, http }) => new (await import('./registry.js')).ClawHub(options, http) },
  ],
} satisfies Plugin<ClawHubOptions>;
