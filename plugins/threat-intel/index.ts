import { CONTRACT_VERSION, type Plugin } from '../../host/contracts/index.js';

export default {
  name: 'threat-intel',
  contract: CONTRACT_VERSION,
  description: 'Matches a skill against the signatures and publishers of known campaigns',
  layers: [
    {
      id: 'threat_intel',
      order: 400,
      async create({ intelligence }) {
        const { ThreatIntelLayer } = await import('./layer.js');
        return new ThreatIntelLayer(intelligence);
      },
    },
  ],
} satisfies Plugin;
