import { Empty } from '../../components/states.js';
import { Untrusted } from '../../components/untrusted.js';

interface Ranked {
  readonly id: string;
  readonly title: string | null;
  readonly count: number;
}

/** `rows` come with the largest count first. */
export function Ranking({ title, of, rows }: { title: string; of: string; rows: readonly Ranked[] }) {
  const most = rows[0]?.count;
  return (
    <section class="stack">
      <h2>{title}</h2>
      {most === undefined ? (
        <Empty>No findings in this period.</Empty>
      ) : (
        <table class="figures" aria-label={title}>
          <thead>
            <tr>
              <th scope="col">{of}</th>
              <th scope="col">Findings</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.id}>
                <th scope="row">
                  {row.title && <Untrusted text={`${row.title} `} />}
                  <span class={row.title ? 'muted rule-id' : undefined}>
                    <Untrusted code text={row.id} />
                  </span>
                  <div class="share" style={{ width: `${(100 * row.count) / most}%` }} />
                </th>
                <td>{row.count.toLocaleString()}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
