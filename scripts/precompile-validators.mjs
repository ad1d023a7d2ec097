import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { evaluate } from './evaluate.mjs';

/** An esbuild plugin that replaces each `*.validator.ts` module with the code that ajv compiles for its exports. */
export const precompileValidators = {
  name: 'precompile-validators',
  setup(bundler) {
    bundler.onLoad({ filter: /\.validator\.ts$/ }, async ({ path }) => {
      const [validators, { AJV_OPTIONS }] = await Promise.all([evaluate(path), evaluate('core/schema/compile.ts')]);
      const ajv = new Ajv({ ...AJV_OPTIONS, code: { source: true, esm: true } });
      for (const [name, { schema }] of Object.entries(validators)) ajv.addSchema(schema, name);
      const code = standaloneCode(ajv, Object.fromEntries(Object.keys(validators).map((name) => [name, name])));
      return { contents: code, loader: 'js' };
    });
  },
};
