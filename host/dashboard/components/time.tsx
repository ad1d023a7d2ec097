const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** In the reader's zone, with the exact instant as its title. */
export function Time({ at, otherwise = 'Never' }: { at: string | null | undefined; otherwise?: string }) {
  if (!at) return <span class="muted">{otherwise}</span>;
  const date = new Date(at);
  return (
    <time dateTime={at} title={at}>
      {Number.isNaN(date.getTime()) ? at : LOCAL.format(date)}
    </time>
  );
}
