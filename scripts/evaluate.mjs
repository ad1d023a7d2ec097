import { createRequire } from 'node:module';
import { build } from 'esbuild';

const define = { 'import.meta.url': JSON.stringify(import.meta.url) };

/** The exports of a TypeScript module, which Node 20 cannot import by itself. */
export async function evaluate(path) {
  const options = { bundle: true, write: false, format: 'cjs', platform: 'node', packages: 'external' };
  const { outputFiles } = await build({ entryPoints: [path], define, ...options });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}
