import { WEEKDAYS, type Weekday } from '../../../../core/analytics/calendar.js';
import type { Heatmap } from '../../../../core/analytics/heatmap.js';
import { SEVERITIES } from '../../../../core/findings/finding.js';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'));
/** A stronger shade would make a cell's number hard to read. */
const DEEPEST_PERCENT = 50;
const PALEST_PERCENT = 8;

interface GridProps {
  readonly label: string;
  readonly columns: readonly string[];
  readonly rows: readonly string[];
  count(row: number, column: number): number;
}

/** A table with every number in it, so the shading only repeats what it says. */
function Grid({ label, columns, rows, count }: GridProps) {
  const counts = rows.map((_, row) => columns.map((_, column) => count(row, column)));
  const most = Math.max(1, ...counts.flat());
  // A floor, or one spike would make every other cell look empty.
  const shade = (value: number) => `${value && Math.max(PALEST_PERCENT, (DEEPEST_PERCENT * value) / most)}%`;
  return (
    <table class="heatmap" aria-label={label}>
      <thead>
        <tr>
          <td />
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((name, row) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {counts[row]?.map((value) => (
              <td class={value === 0 ? 'muted' : undefined} style={{ '--shade': shade(value) }}>
                {COMPACT.format(value)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const DAYS = WEEKDAYS.map((day) => day.slice(0, 3));

const counter = (cells: readonly { day: Weekday; count: number }[]) => (day: number, nth: number) =>
  cells.filter((cell) => cell.day === WEEKDAYS[day])[nth]?.count ?? 0;

export function ActivityHeatmap({ cells }: { cells: Heatmap['activity'] }) {
  const label = 'Scans by weekday and hour';
  const count = counter(cells);
  return (
    <section class="stack">
      <h2>
        {label} <small>UTC</small>
      </h2>
      <div class="hours-across">
        <Grid label={label} rows={DAYS} columns={HOURS} count={count} />
      </div>
      <div class="hours-down">
        <Grid label={label} rows={HOURS} columns={DAYS} count={(hour, day) => count(day, hour)} />
      </div>
    </section>
  );
}

export function SeverityHeatmap({ cells }: { cells: Heatmap['severity'] }) {
  const label = 'Findings by weekday and severity';
  return (
    <section class="stack">
      <h2>{label}</h2>
      <Grid label={label} rows={DAYS} columns={SEVERITIES} count={counter(cells)} />
    </section>
  );
}
