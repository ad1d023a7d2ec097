import type { RouteRequest } from './route.js';

/** Lists are bare arrays, so how many there are in all goes in a header. */
export function paged<Row>(
  { respond }: RouteRequest,
  { total, rows }: { total: number; rows: readonly Row[] },
): readonly Row[] {
  respond({ 'X-Total-Count': String(total) });
  return rows;
}
