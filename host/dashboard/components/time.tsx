const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** In the reader's zone, with the exact instant as its title. */
export function Time({ at, otherwise = 'Never' }: { at: string | null | undefined; otherwise?: string }) {
  if (!at) return <span class="muted">{otherwise}</span>;
  // Reports give their times in UTC with no zone, which a browser would read as local.
  const instant = /T[\d:.]+$/.test(at) ? `${at}Z` : at;
  const date = new Date(instant);
  return (
    <time dateTime={instant} title={instant}>
      {Number.isNaN(date.getTime()) ? at : LOCAL.format(date)}
    </time>
  );
}
