import { expect, it } from 'vitest';
import { measure } from './speed/stored.mjs';

// It writes rows behind the store's back, so a migration can break it.
it('can still fill a database and ask every list of it', async () => {
  const rows = await measure({ scans: 300, requests: 1 });
  expect(rows.map(({ what }) => what)).toContain('GET /scans, 300 scans in SQLite');
});
