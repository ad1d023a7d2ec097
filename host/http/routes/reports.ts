import { HOUR_MS, lastDays } from '../../../core/analytics/hours.js';
import { scanResult } from '../../../core/reports/scan-result.js';
import { detailedReport, reportSummary, scanSummary, storedSarif } from '../../../core/reports/stored-report.js';
import type { Paging } from '../../../core/store/rows.js';
import type { ScanFilter } from '../../../core/store/scans.js';
import { STORE } from '../../runtime/tokens.js';
import { confinedTo } from '../../services/authenticate.js';
import { notFound } from '../http-error.js';
import { LABEL_FILTER, labelsOf } from '../label-filter.js';
import { paged } from '../paging.js';
import { PERIOD_FILTER, periodOf } from '../period-filter.js';
import { type Route, type RouteRequest, route } from '../route.js';
import { KIND, listOf, NAME, PAGE, SCORE, VERDICT } from '../schemas/common.js';
import { DETAILED_REPORT, REPORT_SUMMARY, SCAN_RESULT, SCAN_SUMMARY } from '../schemas/scan-responses.js';
import { DAYS } from './analytics.js';

async function storedScan(request: RouteRequest) {
  const id = request.param('scan_id');
  const scan = await request.resolve(STORE).scans.get(id);
  const key = confinedTo(request.caller);
  return scan && (key === undefined || !scan.inventory || scan.key_id === key) ? scan : notFound('scan', id);
}

const listed = async (request: RouteRequest, query: ScanFilter & Paging) =>
  paged(request, await request.resolve(STORE).scans.list({ ...query, confined_to: confinedTo(request.caller) }));

export const REPORT_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/scan/:scan_id',
    summary: 'Get a stored scan',
    permission: 'scan:read',
    response: SCAN_RESULT,
    handle: async (request) => scanResult(await storedScan(request)),
  }),
  route({
    method: 'GET',
    path: '/scan/:scan_id/sarif',
    summary: 'Get a stored scan as SARIF 2.1.0',
    permission: 'scan:read',
    response: { type: 'object', required: ['$schema', 'version', 'runs'] },
    handle: async (request) => storedSarif(await storedScan(request)),
  }),
  route({
    method: 'GET',
    path: '/scans',
    summary: 'List scans, newest first',
    permission: 'scan:read',
    query: { type: 'object', properties: PAGE },
    response: listOf(SCAN_SUMMARY),
    async handle(request) {
      const { limit, offset } = request.query;
      return (await listed(request, { limit, offset })).map(scanSummary);
    },
  }),
  route({
    method: 'GET',
    path: '/reports',
    summary: 'List reports, newest first',
    permission: 'scan:read',
    query: {
      type: 'object',
      properties: {
        search: { ...NAME, description: 'A part of the name, in any letter case' },
        days: { ...DAYS, description: 'The last days, counted as the analytics count them' },
        ...PERIOD_FILTER,
        verdict: VERDICT,
        kind: KIND,
        min_risk_score: SCORE,
        content_hash: NAME,
        key_id: NAME,
        label: LABEL_FILTER,
        ...PAGE,
      },
    },
    response: listOf(REPORT_SUMMARY),
    async handle(request) {
      const { label, days, ...filter } = request.query;
      const { since = 0, until } = periodOf(filter);
      const from = Math.max(since, lastDays(days, Date.now()).from * HOUR_MS);
      const found = await listed(request, { ...filter, labels: label && labelsOf(label), since: from, until });
      return found.map(reportSummary);
    },
  }),
  route({
    method: 'GET',
    path: '/reports/:scan_id',
    summary: 'Get a detailed report',
    permission: 'scan:read',
    response: DETAILED_REPORT,
    handle: async (request) => detailedReport(await storedScan(request)),
  }),
];
