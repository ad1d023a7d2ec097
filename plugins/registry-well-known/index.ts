import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';
import type { WellKnownOptions } from './registry.js';

export default {
  name: 'registry-well-known',
  contract: CONTRACT_VERSION,
  description: "Finds and downloads the skills in a site's well-known index",
  settings: 'registry',
  registries: [
    {
      id: 'well-known',
      create: async ({ options, http }) => new (await import('./registry.js')).WellKnownIndex(options, http),
    },
  ],
} satisfies Plugin<WellKnownOptions>;
