import { compile } from '../../core/schema/compile.js';
import type { Plugin } from '../contracts/index.js';
import { closed, listOf, shape, text } from './shapes.js';

const provider = { id: { type: 'string', pattern: '^[a-z][a-z0-9_-]*$' }, create: true };
const providers = listOf(shape(provider));

export const isPlugin = compile<Plugin>(
  closed(
    { name: { type: 'string', pattern: '^[\\w@][\\w@/. -]*$' }, contract: { type: 'integer' } },
    {
      description: text,
      options: { type: 'object' },
      settings: text,
      prepare: true,
      layers: listOf(shape({ ...provider, order: { type: 'number' } }, { network: { type: 'boolean' } })),
      importers: providers,
      exporters: providers,
      notifiers: providers,
      schedulers: providers,
      registries: providers,
      catalogers: providers,
    },
  ),
);
