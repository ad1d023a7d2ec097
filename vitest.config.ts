import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Without this condition a built-in plugin's specifier resolves to dist, and stale code is tested.
  ssr: { resolve: { conditions: ['svc-source', 'node', 'import'] } },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    setupFiles: ['test/support/seed.ts'],
    // The default keeps a core free, which on two cores runs the files one after another.
    maxWorkers: '100%',
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
