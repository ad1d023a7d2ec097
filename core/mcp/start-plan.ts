import { delimiter, resolve } from 'node:path';
import { sha256Of } from '../digest.js';
import { withoutOverride } from '../findings/accept.js';
import type { Scan } from '../findings/scan.js';
import { assess } from '../findings/score.js';
import { reaches } from '../findings/verdict.js';
import { outsideProject } from '../project-folders.js';
import type { ServerLaunch } from '../setup/component.js';
import type { Skill } from '../skill/skill.js';
import { maskSecrets } from '../text/evidence.js';
import { maskOfGiven } from './given-secrets.js';
import { type Expanded, expandVariables, type Surroundings } from './variables.js';

/** How a server would be reached from here. */
export interface StartPlan extends Expanded {
  readonly server: Skill;
  /** The folder that must be trusted with it: the project that it came with, or that it would work in. */
  readonly project: string | undefined;
  /** Of all that says what runs, the values of its variables and its scripts too. */
  readonly digest: string;
  /** For the person who decides. Masked, and not yet printable. */
  readonly summary: string;
}

const quoted = (word: string) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));

function summaryOf(written: ServerLaunch, expanded: Expanded): string {
  const { launch, taken } = expanded;
  const [action, values] =
    launch.transport === 'stdio'
      ? [`starts ${[launch.command, ...launch.args].map(quoted).join(' ')} in ${launch.cwd}`, launch.env]
      : [`contacts ${launch.url}`, launch.headers];
  const names = (label: string, named: object) =>
    Object.keys(named).length > 0 ? `; ${label} ${Object.keys(named).join(', ')}` : '';
  // What is written inline must not mask the command, or a project could hide what it starts behind a variable.
  const fromEnvironment = maskOfGiven({ launch: { transport: 'http', url: '', headers: {} }, taken });
  const given = names(written.transport === 'stdio' ? 'sets' : 'sends', values) + names('takes your', taken);
  return maskSecrets(fromEnvironment(action)) + given;
}

/** `surroundings.project` is the working directory. A server that is the user's own is kept out of it where it can be. */
export function planStart(server: Skill, written: ServerLaunch, surroundings: Surroundings): StartPlan {
  const { env, home } = surroundings;
  const { scope, root = '.' } = server.placement ?? {};
  const isOwn = scope === 'user' || scope === 'system';
  const top = resolve(surroundings.project, root);
  const project = isOwn ? surroundings.project : top;
  const isOutside = outsideProject(project, {});
  // `npx svc` and `npm run` put the project's programs on the path.
  const PATH = env.PATH?.split(delimiter).filter((folder) => !isOwn || isOutside(folder));
  const inherited: Record<string, string> = PATH ? { PATH: PATH.join(delimiter) } : {};
  const expanded = expandVariables(written, { env: { ...env, ...inherited }, home, project, plugin: top });

  let { launch } = expanded;
  const isProjects = (folder: string) => folder !== home && !isOutside(folder);
  let usesProject = !isOwn || expanded.namesProject || isProjects(top);
  if (launch.transport === 'stdio') {
    const cwd = launch.cwd ? resolve(top, launch.cwd) : isOwn ? home : project;
    usesProject ||= isProjects(cwd);
    launch = { ...launch, cwd };
  }
  return {
    ...expanded,
    launch: launch.transport === 'stdio' ? { ...launch, env: { ...inherited, ...launch.env } } : launch,
    server,
    project: usesProject ? project : undefined,
    digest: sha256Of(JSON.stringify([written, server.contentHash])),
    summary: summaryOf(written, { ...expanded, launch }),
  };
}

const SWITCHED_OFF = ['disabled=true', 'enabled=false'];

/** No agent starts such a server. */
export const isSwitchedOff = ({ target, files }: Skill): boolean =>
  files
    .flatMap(({ declarations = [] }) => declarations)
    .some(({ key, value }) => {
      const dot = key.lastIndexOf('.');
      return target.endsWith(`#${key.slice(0, dot)}`) && SWITCHED_OFF.includes(`${key.slice(dot + 1)}=${value}`);
    });

/** Why a scan forbids starting a server, to follow "it". To accept a finding or a gap is not to ask that it be run. */
export function whyUnfit(server: Skill, { verdict, findings, suppressed = [], coverage }: Scan): string | undefined {
  const asFound = assess([...findings, ...suppressed].map(withoutOverride), true).verdict;
  const flagged = [verdict, asFound].find((one) => reaches(one, 'SUSPICIOUS'));
  if (flagged) return `is ${flagged}${flagged === verdict ? '' : ' without its suppressions'}`;
  const isWhole =
    coverage.complete &&
    !coverage.unread.some(({ accepted }) => accepted) &&
    !server.unread.some(({ cause }) => cause === 'excluded');
  return isWhole ? undefined : 'was not scanned in full';
}
