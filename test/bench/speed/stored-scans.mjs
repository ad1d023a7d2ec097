// Fills a SQLite database with a year of scans, straight in SQL: the service itself would take an hour.
import Sqlite from 'better-sqlite3';

const YEAR_MS = 365 * 86_400_000;
const RULES = 120;
const TABLES = ['scans', 'scan_details'];

export const scanId = (n) => `00000000-0000-4000-8000-${String(n).padStart(12, '0')}`;
/** Each content is scanned about five times. */
export const contentHash = (n) => n.toString(16).padStart(64, '0');

/** From 0 up to `range`, the same in every run, and unrelated for each `prime`. */
const draw = (prime, range) => `(n * ${prime} % 1000003 * ${prime} % 999983 * n % 1000033 % ${range})`;

const numbered = (count) => `
  create temp table made as
  with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${count})
  select n, ${Date.now() - YEAR_MS} + n * ${YEAR_MS} / ${count} as at, ${draw(7919, 100)} as luck from numbers`;

/** 70% are clean. One key sends 80%. Labels: one on every scan, one on 80%, one on 5%, and one on a single scan. */
const scans = (count) => `
  insert into scans (added, scan_id, target, status, verdict, overall_severity, content_hash, labels, skill_name,
    search_name, skill_author, key_id, risk_score, finding_count, duration_ms, complete, created_at)
  select at * 250, printf('00000000-0000-4000-8000-%012d', n), 'skills/skill-' || (n % 200000), 'completed',
    case when luck < 70 then 'CLEAN' when luck < 85 then 'CAUTION' when luck < 95 then 'SUSPICIOUS' else 'MALICIOUS' end,
    iif(luck < 70, 'info', 'high'), printf('%064x', ${draw(3571, Math.ceil(count / 5))}),
    json_object('source', 'registry', 'env', iif(${draw(1299, 5)} > 0, 'prod', 'test'),
      'team', 'team-' || ${draw(2741, 20)}, 'build', 'build-' || n),
    'Skill-' || (n % 200000), 'skill-' || (n % 200000), 'author-' || (n % 9000), iif(${draw(5443, 5)} > 0, 'key-1', 'key-' || (2 + n % 9)),
    iif(luck < 70, luck % 10, (luck - 66) * 3), iif(luck < 70, 0, 3), 20 + n % 90, 1, at
  from made`;

/** Three findings for each scan that is not clean, with a few rules far more common than the rest. */
const TOTALS = `
  insert into hourly_scans select at / 3600000, verdict, count(*), sum(risk_score)
  from (select created_at as at, verdict, risk_score from scans) group by 1, 2;
  create temp table found as
  select at / 3600000 as hour, ${draw(6007, RULES)} * (1 + (n + nth.value * 37) % ${RULES}) / ${RULES} as rule
  from made, json_each('[0, 1, 2]') as nth where luck >= 70;
  insert into hourly_findings select 'rule_id', hour, printf('SVC-RULE-%03d', rule), count(*) from found group by 2, 3;
  insert into hourly_findings
  select 'severity', hour, '["info", "low", "medium", "high", "critical"]' ->> (rule % 5), count(*) from found group by 2, 3;
  insert into hourly_findings
  select 'detector_layer', hour, '["rule_engine", "url_crawler", "threat_intel", "llm_analyzer"]' ->> (rule % 4), count(*)
  from found group by 2, 3;
  insert into daily_findings select facet, hour / 24, name, sum(total) from hourly_findings group by 1, 2, 3;
  update insertion_clock set latest = max(latest, (select max(added) from scans))`;

/** The file holds one real scan that is clean and one that is not. Every new scan gets the details of one of them. */
export function fill(file, count) {
  const db = new Sqlite(file);
  db.exec(
    'pragma journal_mode = memory; pragma synchronous = off; pragma foreign_keys = off; pragma cache_size = -300000',
  );
  db.exec(
    "create temp table real as select verdict = 'CLEAN' as clean, scan_details.* from scan_details join scans on added = scan",
  );
  for (const table of [...TABLES, 'scan_acts', 'judgements', 'hourly_scans', 'hourly_findings', 'daily_findings'])
    db.exec(`delete from ${table}`);
  const listed = `select name, sql from sqlite_master where type = 'index' and sql not null and tbl_name in (${TABLES.map(() => '?')})`;
  const indexes = db.prepare(listed).all(TABLES);
  for (const { name } of indexes) db.exec(`drop index ${name}`);
  const details = `
    insert into scan_details select at * 250, indicators, file_hashes, revisions, capabilities, coverage, findings, suppressed, sent, fail_on, decision
    from made cross join real on clean = (luck < 70)`;
  db.exec([numbered(count), scans(count), details, TOTALS, ...indexes.map(({ sql }) => sql)].join(';'));
  db.close();
}
