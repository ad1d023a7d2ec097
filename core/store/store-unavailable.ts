/** The database cannot be used just now, and nothing was changed. The message holds no SQL and no data. */
export class StoreUnavailable extends Error {
  override readonly name = 'StoreUnavailable';
}
