import { useLayoutEffect, useRef } from 'preact/hooks';
import { VERDICTS } from '../../../../core/findings/verdict.js';
import type { reportSummary } from '../../../../core/reports/stored-report.js';
import { useData } from '../../api/use-data.js';
import { Button } from '../../components/button.js';
import { Field } from '../../components/field.js';
import { Page } from '../../components/page.js';
import { Pager, pageOf } from '../../components/pager.js';
import { Empty, Loaded } from '../../components/states.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import { type Address, addressOf, navigate } from '../../shell/address.js';
import { useCaller } from '../../shell/session.js';
import { ReportPage } from './report.js';
import { SkillTable } from './skill-table.js';

type Summary = ReturnType<typeof reportSummary>;

const filterOf = (query: URLSearchParams) => ({
  verdict: query.get('verdict') ?? '',
  min_risk_score: query.get('min_risk_score') ?? '',
  label: query.get('label') ?? '',
  content_hash: query.get('content_hash') ?? '',
});
type Filter = ReturnType<typeof filterOf>;

/** Applied on submit, so that typing costs no request. */
function Filters({ filter, filtered }: { filter: Filter; filtered: boolean }) {
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    for (const control of form.current?.querySelectorAll<HTMLInputElement>('[name]') ?? []) {
      control.value = filter[control.name as keyof Filter];
    }
  }, Object.values(filter));
  const submit = (event: Event) => {
    event.preventDefault();
    const entered = [...new FormData(form.current ?? undefined)].map(([name, value]) => [name, String(value).trim()]);
    navigate('/reports', { ...filter, ...Object.fromEntries(entered) });
  };
  return (
    <form ref={form} class="filters" aria-label="Filter" onSubmit={submit}>
      <Field label="Verdict">
        <select name="verdict">
          <option value="">Any</option>
          {VERDICTS.map((verdict) => (
            <option key={verdict}>{verdict}</option>
          ))}
        </select>
      </Field>
      <Field label="Lowest risk">
        <input name="min_risk_score" type="number" min={0} max={100} placeholder="0" />
      </Field>
      <Field label="Label">
        <input name="label" type="text" pattern="[^:]+:.+" title="name:value" placeholder="name:value" />
      </Field>
      <Button type="submit">Filter</Button>
      {filtered && <Button onClick={() => navigate('/reports')}>Clear</Button>}
    </form>
  );
}

function ReportList({ query }: { query: URLSearchParams }) {
  const filter = filterOf(query);
  const filtered = Object.values(filter).some(Boolean);
  const { page, limit, offset } = pageOf(query);
  const reports = useData<Summary[]>('/reports', { ...filter, limit, offset });
  const mayScan = useCaller().permissions.includes('scan:create');
  const results = useRef<HTMLDivElement>(null);

  const turn = (to: number) => {
    navigate('/reports', { ...filter, page: to });
    results.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  };
  const nothing = (total: number) => {
    if (total > 0) return <a href={addressOf('/reports', filter)}>This page is past the end. Go to the first</a>;
    if (filtered) return 'No report matches this filter.';
    return <>Nothing has been scanned yet. {mayScan && <a href={addressOf('/scan')}>Scan a skill</a>}</>;
  };
  return (
    <Page title="Reports" actions={<Button onClick={reports.reload}>Refresh</Button>}>
      <Filters filter={filter} filtered={filtered} />
      {filter.content_hash && (
        <p class="muted">
          Only scans of the content <Untrusted text={filter.content_hash} code />
        </p>
      )}
      <div ref={results} class="stack" tabIndex={-1}>
        <Loaded from={reports}>
          {(rows, total) =>
            rows.length === 0 ? (
              <Empty>{nothing(total)}</Empty>
            ) : (
              <>
                <SkillTable rows={rows} also={[{ title: 'Scanned', cell: (row) => <Time at={row.created_at} /> }]} />
                <Pager page={page} total={total} onPage={turn} />
              </>
            )
          }
        </Loaded>
      </div>
    </Page>
  );
}

export function Reports({ id, query }: Address) {
  return id ? <ReportPage key={id} id={id} /> : <ReportList query={query} />;
}
