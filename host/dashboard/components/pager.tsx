import { Button } from './button.js';

const PAGE_SIZE = 25;
const LAST_PAGE = 1_000_000;

/** The `page` of an address, counted from 1, with the `limit` and `offset` that ask the API for it. */
export function pageOf(query: URLSearchParams, limit = PAGE_SIZE) {
  const page = Math.min(Math.max(Math.trunc(Number(query.get('page'))) || 1, 1), LAST_PAGE);
  return { page, limit, offset: (page - 1) * limit };
}

interface PagerProps {
  readonly page: number;
  readonly total: number;
  readonly limit?: number;
  onPage(page: number): void;
}

export function Pager({ page, total, limit = PAGE_SIZE, onPage }: PagerProps) {
  const last = Math.ceil(total / limit);
  if (last <= 1) return null;
  const [from, to, all] = [(page - 1) * limit + 1, Math.min(page * limit, total), total].map((n) => n.toLocaleString());
  return (
    <div class="pager">
      <span class="muted" role="status">{`${from}–${to} of ${all}`}</span>
      <Button disabled={page <= 1} onClick={() => onPage(page - 1)}>
        Previous
      </Button>
      <Button disabled={page >= last} onClick={() => onPage(page + 1)}>
        Next
      </Button>
    </div>
  );
}
