import { InputError } from '../../../core/input-error.js';
import { ServerError } from '../../../core/remote/server-error.js';
import type { SkillSource } from '../../../core/skill/discover.js';
import { sentSkill } from '../../../core/skill/sent-skill.js';
import type { Skill } from '../../../core/skill/skill.js';
import type { CopyPosition } from '../../../core/team/copy.js';
import type { ScanOptions } from '../scan-skill.js';
import { isSkillsAnswer, type SkillsAnswer } from './answers.validator.js';
import type { ServerConnection, ServerRequest } from './connection.js';

/** Half of what a server takes, so that several people's batches fit in its queue. */
const BATCH_SKILLS = 50;
const BATCH_BYTES = 8 * 1024 * 1024;

export type Loaded = Skill | { readonly failure: string };
type Patience = Pick<ServerRequest<unknown>, 'timeout' | 'waitFor'>;

/** Reads the skills in order, as many at a time as one request should carry. */
export async function* inBatches(
  sources: Iterable<SkillSource> | AsyncIterable<SkillSource>,
): AsyncGenerator<Loaded[]> {
  let batch: Loaded[] = [];
  let size = 0;
  for await (const source of sources) {
    const loaded = await source.load().catch((error: unknown) => ({
      failure: error instanceof InputError ? error.message : `${source.target}: ${String(error)}`,
    }));
    const bytes = 'files' in loaded ? loaded.files.reduce((total, file) => total + file.bytes.length, 0) : 0;
    if (batch.length === BATCH_SKILLS || (batch.length > 0 && size + bytes > BATCH_BYTES)) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(loaded);
    size += bytes;
  }
  if (batch.length > 0) yield batch;
}

/** One request. With no skills, it tries the key and learns the server's intelligence. */
export async function postSkills(
  server: ServerConnection,
  skills: readonly Skill[],
  options: ScanOptions & { readonly copy?: CopyPosition },
  patience: Patience,
): Promise<SkillsAnswer> {
  const { layers, useLlm: use_llm, useUrls: use_urls, offline, failOn: fail_on, labels, installed, copy } = options;
  const isAnswer = (value: unknown): value is SkillsAnswer =>
    isSkillsAnswer(value) &&
    value.scans.length === skills.length &&
    value.scans.every((scan, index) => scan.content_hash === skills[index]?.contentHash);
  const body = { skills: skills.map(sentSkill), layers, use_llm, use_urls, offline, fail_on, labels, installed, copy };
  const answer = await server.ask({ path: '/scan/skills', body, isAnswer, ...patience });
  if (answer.standing) return answer;
  const detail = 'its svc is older than this one, and cannot hold a skill against a policy. Upgrade svc there';
  throw new ServerError(`${server.address}: ${detail}`, 200, detail);
}

/** For each skill its scan, or the 413 that it alone was given. */
export async function scanOnServer<Answer>(
  skills: readonly Skill[],
  post: (skills: readonly Skill[]) => Promise<Answer[]>,
): Promise<(Answer | ServerError)[]> {
  if (skills.length === 0) return [];
  try {
    return await post(skills);
  } catch (error) {
    if (!(error instanceof ServerError) || error.status !== 413) throw error;
    if (skills.length === 1) return [error];
    const half = Math.ceil(skills.length / 2);
    const first = await scanOnServer(skills.slice(0, half), post);
    return [...first, ...(await scanOnServer(skills.slice(half), post))];
  }
}
