import { proxyFromEnvironment } from '../../config/sources.js';
import type { Scan } from '../../core/findings/scan.js';
import type { Component, ComponentFilter, MachineFilter, MachineWith, Version } from '../../core/fleet/records.js';
import { createHttpClient } from '../../core/net/client.js';
import { ServerError } from '../../core/remote/server-error.js';
import { diffResult } from '../../core/reports/diff-result.js';
import { type ScanResult, scanResult } from '../../core/reports/scan-result.js';
import type { SkillSource } from '../../core/skill/discovery.js';
import { DEFAULT_LIMITS } from '../../core/skill/limits.js';
import type { Skill } from '../../core/skill/skill.js';
import type { Outcome } from '../services/scan-sources.js';
import { isScanResult } from '../services/team-server/answers.validator.js';
import { allPages, ServerConnection } from '../services/team-server/connection.js';
import { inBatches, postSkills, scanOnServer } from '../services/team-server/send-skills.js';
import { asScanError, checkedLayers, checkedSeconds, checkedText, refuseUnknown } from './arguments.js';
import type { BatchSkill, ClientOptions, Report, ReportFilter, ReportSummary, RequestOptions } from './client-types.js';
import { gravest } from './gravest.js';
import { ScanError } from './scan-error.js';
import { treeResult } from './tree-result.js';
import type { DiffResult, LayerOptions, Scanner, TextOptions, TreeResult } from './types.js';

const isResults = (value: unknown): value is ScanResult[] =>
  Array.isArray(value) && value.every((one) => isScanResult(one));
const isDiff = (value: unknown): value is DiffResult => typeof Object(value).new_verdict === 'string';
const isReport = (value: unknown): value is Report => isScanResult(value);
const isMachine = (value: unknown): value is MachineWith => Array.isArray(Object(value).components);
const isList = <Item>(value: unknown): value is Item[] => Array.isArray(value);

const REPORT_FILTERS: readonly (keyof ReportFilter)[] = [
  'search',
  'days',
  'since',
  'until',
  'verdict',
  'kind',
  'minRiskScore',
  'contentHash',
  'keyId',
  'labels',
  'limit',
  'offset',
];

function queryOf(given: object, labels: Readonly<Record<string, string>> = {}): URLSearchParams {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(given)) {
    if (value !== undefined) query.append(name, String(value instanceof Date ? value.toJSON() : value));
  }
  for (const [name, value] of Object.entries(labels)) query.append('label', `${name}:${value}`);
  return query;
}

function choicesOf(options: TextOptions) {
  const { layers, useLlm, useUrls, failOn } = checkedLayers(options);
  return { file_name: options.fileName, layers, use_llm: useLlm, use_urls: useUrls, fail_on: failOn };
}

/** What is wrong with the files on this side is a `ScanError`, as it is in process. */
async function reading<Value>(read: (reader: typeof import('./read-skills.js')) => Promise<Value>): Promise<Value> {
  try {
    return await read(await import('./read-skills.js'));
  } catch (error) {
    throw asScanError(error);
  }
}

const findSkill = (path: string) => reading(({ skillAt }) => skillAt(checkedText('The path', path), DEFAULT_LIMITS));
const load = (source: SkillSource) => reading(() => source.load());

/** Scans on a running server, with its rules and intelligence. It never falls back to a local scan. */
export class Client implements Scanner {
  readonly #server: ServerConnection;
  readonly #timeout: number;

  constructor({ url, key = '', timeout = 300, maxWait = 90, ...others }: ClientOptions) {
    refuseUnknown(others, ['url', 'key', 'timeout', 'maxWait']);
    const http = createHttpClient({ http: '', https: '', bypass: [], ...proxyFromEnvironment().proxy });
    this.#timeout = checkedSeconds('timeout', timeout);
    try {
      this.#server = new ServerConnection(http, { url, key, maxWait: checkedSeconds('maxWait', maxWait, 0) });
    } catch (error) {
      throw asScanError(error);
    }
  }

  async scan(text: string, options: TextOptions & RequestOptions = {}): Promise<ScanResult> {
    const body = { content: text, ...choicesOf(options) };
    return this.#server.ask({ path: '/scan', body, isAnswer: isScanResult, ...this.#time(options) });
  }

  /** Reads a file, a skill's folder or an archive here, and sends all its files. Rejects when it holds several skills. */
  async scanFile(path: string, options: LayerOptions & RequestOptions = {}): Promise<ScanResult> {
    const { main, beside } = await findSkill(path);
    const scans: Scan[] = [];
    const post = async (skills: readonly Skill[]) =>
      scans.push(...(await postSkills(this.#server, skills, checkedLayers(options), this.#time(options))).scans);
    await post([await load(main)]);
    for await (const batch of inBatches(beside)) {
      const failed = batch.find((loaded) => 'failure' in loaded);
      if (failed) throw new ScanError('invalid', failed.failure);
      await post(batch.filter((loaded) => 'files' in loaded));
    }
    return scanResult(gravest(scans));
  }

  /** Scans each skill in a folder or an archive, in as few requests as it can. */
  async scanAll(path: string, options: LayerOptions & RequestOptions = {}): Promise<TreeResult> {
    const found = await reading(({ skillsAt }) => skillsAt([checkedText('The path', path)], DEFAULT_LIMITS));
    const outcomes: Outcome[] = [];
    for await (const batch of inBatches(found.sources)) {
      const skills = batch.filter((loaded) => 'files' in loaded);
      const answers = await scanOnServer(
        skills,
        async (some) => (await postSkills(this.#server, some, checkedLayers(options), this.#time(options))).scans,
      );
      outcomes.push(...batch.filter((loaded) => 'failure' in loaded));
      for (const [index, { target }] of skills.entries()) {
        const answer = answers[index] as Scan | ServerError;
        outcomes.push(answer instanceof ServerError ? { failure: `${target}: ${answer.message}` } : { scan: answer });
      }
    }
    return treeResult(found, outcomes);
  }

  /** Scans up to 100 texts in one request: all of them, or none. */
  async batch(skills: readonly BatchSkill[], options: LayerOptions & RequestOptions = {}): Promise<ScanResult[]> {
    const body = {
      skills: skills.map(({ text, fileName }) => ({ content: text, ...choicesOf({ ...options, fileName }) })),
    };
    return this.#server.ask({ path: '/scan/batch', body, isAnswer: isResults, ...this.#time(options) });
  }

  async diff(oldText: string, newText: string, options: TextOptions & RequestOptions = {}): Promise<DiffResult> {
    const body = { old_content: oldText, new_content: newText, ...choicesOf(options) };
    return this.#server.ask({ path: '/scan/diff', body, isAnswer: isDiff, ...this.#time(options) });
  }

  async diffFiles(oldPath: string, newPath: string, options: LayerOptions & RequestOptions = {}): Promise<DiffResult> {
    const [old, next] = [await findSkill(oldPath), await findSkill(newPath)];
    const skills = [await load(old.main), await load(next.main)];
    const { scans } = await postSkills(this.#server, skills, checkedLayers(options), this.#time(options));
    return diffResult(...(scans as [Scan, Scan]), next.passedOver);
  }

  /** Stored scans, newest first. */
  async reports(filter: ReportFilter = {}, options: RequestOptions = {}): Promise<ReportSummary[]> {
    refuseUnknown(filter, REPORT_FILTERS);
    const { minRiskScore, contentHash, keyId, labels, ...same } = filter;
    const given = { ...same, min_risk_score: minRiskScore, content_hash: contentHash, key_id: keyId };
    const path = `/reports?${queryOf(given, labels)}`;
    return this.#server.ask({ path, isAnswer: isList<ReportSummary>, ...this.#time(options) });
  }

  async report(scanId: string, options: RequestOptions = {}): Promise<Report> {
    const path = `/reports/${encodeURIComponent(scanId)}`;
    return this.#server.ask({ path, isAnswer: isReport, ...this.#time(options) });
  }

  /** The fleet's machines that match, each with up to ten of the components that do. */
  async machines({ labels, ...filter }: MachineFilter = {}, options: RequestOptions = {}): Promise<MachineWith[]> {
    return this.#everyPage('/fleet/machines', queryOf(filter, labels), options);
  }

  /** One machine, with all that it has. */
  async machine(id: string, options: RequestOptions = {}): Promise<MachineWith> {
    const path = `/fleet/machines/${encodeURIComponent(id)}`;
    return this.#server.ask({ path, isAnswer: isMachine, ...this.#time(options) });
  }

  /** The fleet's components by kind and name, the commonest first. */
  async components(filter: ComponentFilter = {}, options: RequestOptions = {}): Promise<Component[]> {
    return this.#everyPage('/fleet/components', queryOf(filter), options);
  }

  /** Each distinct content in the fleet, the commonest first. */
  async versions(filter: ComponentFilter = {}, options: RequestOptions = {}): Promise<Version[]> {
    return this.#everyPage('/fleet/versions', queryOf(filter), options);
  }

  #everyPage<Item>(route: string, query: URLSearchParams, options: RequestOptions): Promise<Item[]> {
    const time = this.#time(options);
    return allPages(`${route}?${query}`, (path) => this.#server.ask({ path, isAnswer: isList<Item>, ...time }));
  }

  #time({ timeout = this.#timeout }: RequestOptions): { timeout: number } {
    return { timeout: checkedSeconds('timeout', timeout) };
  }
}
