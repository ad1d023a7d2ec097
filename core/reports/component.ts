import type { Finding } from '../findings/finding.js';
import type { Scan } from '../findings/scan.js';
import { decisionFor, type Reason } from '../policy/decision.js';
import type { ComponentKind, Scope } from '../setup/component.js';
import { shorten } from '../text/evidence.js';
import { counted } from './text/wording.js';

type Named = Pick<Scan, 'skill_name' | 'kind' | 'target'>;
type Placed = Pick<Scan, 'kind' | 'placement'>;

/** What was scanned, as every result says it. Null is for what is not known. */
export interface PublishedComponent {
  readonly kind: ComponentKind | null;
  /** The first of `agents`. */
  readonly agent: string | null;
  readonly agents: readonly string[];
  readonly scope: Scope | null;
  readonly location: string | null;
  /** The folder that each `file` of the result runs from. */
  readonly root: string | null;
  readonly version: string | null;
  readonly purl: string | null;
}

export function publishedComponent({ kind, placement }: Placed): PublishedComponent {
  const { agents = [], scope = null, location = null, root = null, version = null, purl = null } = placement ?? {};
  return { kind, agent: agents[0] ?? null, agents, scope, location, root, version, purl };
}

const NOUNS: Record<ComponentKind, string> = {
  skill: 'skill',
  plugin: 'plugin',
  marketplace: 'marketplace',
  mcp_server: 'MCP server',
  hook: 'hook',
  settings: 'settings file',
  instructions: 'instruction file',
  command: 'command',
  subagent: 'subagent',
  extension: 'extension',
  file: 'file',
};

export const nounOf = (kind: ComponentKind | null) => NOUNS[kind ?? 'skill'];

/** A file that no agent is known to load is judged as a skill's text. */
export const isSkillLike = (kind: ComponentKind | null) => kind === null || kind === 'skill' || kind === 'file';

/** A name is the component's own text, and may be as long as its author likes. */
export const shortName = (name: string) => shorten(name, 80);

export function nameOfComponent({ skill_name, kind, target }: Named): string {
  // A skill's file is always SKILL.md.
  const fileName = (kind ?? 'skill') === 'skill' ? undefined : /[^/]{2,}$/.exec(target.slice(-200))?.[0];
  return skill_name?.trim() || (fileName ?? `unnamed ${nounOf(kind)}`);
}

export const shownName = (component: Named) => shortName(nameOfComponent(component));

/** Such as `MCP server, claude-code, project`. */
export const describeComponent = ({ kind, agent, scope }: Pick<PublishedComponent, 'kind' | 'agent' | 'scope'>) =>
  [kind && nounOf(kind), agent, scope].filter(Boolean).join(', ');

/** Empty for a skill that lies where no agent looks, of which there is nothing to add. */
export function labelOfComponent(scan: Placed): string {
  const component = publishedComponent(scan);
  return isSkillLike(scan.kind) && !component.agent && !component.scope ? '' : describeComponent(component);
}

/** Counts a run's scans by kind. */
export class KindTally {
  readonly #counts = new Map<string, number>();

  add({ kind }: Placed): void {
    const noun = isSkillLike(kind) ? 'skill' : nounOf(kind);
    this.#counts.set(noun, (this.#counts.get(noun) ?? 0) + 1);
  }

  /** What any one of them is called. */
  get noun(): 'skill' | 'component' {
    return [...this.#counts.keys()].every((noun) => noun === 'skill') ? 'skill' : 'component';
  }

  /** Such as `2 skills, 1 hook`. Empty when all are skills. */
  get breakdown(): string {
    if (this.noun === 'skill') return '';
    const commonestFirst = [...this.#counts].sort(([, one], [, other]) => other - one);
    return commonestFirst.map(([noun, count]) => counted(count, noun)).join(', ');
  }
}

/** The folder that a component's paths run from, where its target does not name that. An archive's top ends in `!`. */
export function rootBeyondTarget({ kind, placement }: Placed): string | undefined {
  if (!placement || isSkillLike(kind) || kind === 'plugin') return undefined;
  const root = placement.root.replace(/\/$/, '');
  return placement.location.startsWith(`${root}!/`) ? `${root}!` : root;
}

/** A file of the component, by a path that a reader can open from where the scan ran. */
export function realPath(component: Placed, file: string): string {
  const root = rootBeyondTarget(component);
  return root === undefined || root === '.' || component.placement?.root === '' ? file : `${root}/${file}`;
}

/** The scan as people are shown it, with every file by its real path. */
export function withRealPaths(scan: Scan): Scan {
  if (rootBeyondTarget(scan) === undefined) return scan;
  const moved = <Item extends { readonly file: string }>(item: Item) => ({ ...item, file: realPath(scan, item.file) });
  const movedFinding = <Item extends Finding>(finding: Item) => ({
    ...moved(finding),
    metadata: { ...finding.metadata, steps: finding.metadata.steps?.map(moved) },
  });
  const movedReason = (reason: Reason) => ({ ...reason, acts: reason.acts?.map(moved) });
  const { reasons, warnings } = scan.decision;
  return {
    ...scan,
    decision: decisionFor(reasons.map(movedReason), warnings?.map(movedReason)),
    findings: scan.findings.map(movedFinding),
    suppressed: scan.suppressed?.map(movedFinding),
    acts: scan.acts.map(moved),
    coverage: { ...scan.coverage, unread: scan.coverage.unread.map(moved) },
  };
}
