import { projectFolder } from '../../config/environment.js';
import { TrustRecords } from '../../config/trust/records.js';
import { distrustOfServer, planServers } from '../../config/trust/servers.js';
import type { Asking } from '../../core/mcp/ask-server.js';
import { maskOfGiven } from '../../core/mcp/given-secrets.js';
import { isSwitchedOff, type StartPlan, whyUnfit } from '../../core/mcp/start-plan.js';
import { toolListText, unanswered, unasked, withToolList } from '../../core/mcp/tool-list.js';
import { liesWithin } from '../../core/paths.js';
import type { SkillSource } from '../../core/skill/discover.js';
import type { Skill } from '../../core/skill/skill.js';
import { safeText } from '../../core/text/evidence.js';
import { inOrder } from './in-order.js';
import type { ScanOptions } from './scan-skill.js';
import type { Scanner } from './scanner.js';

export interface Connecting extends Asking {
  /** No remote server is contacted. */
  readonly offline: boolean;
  readonly options: ScanOptions;
  /** Hears of each server that is left out. */
  skipping(target: string, why: string): void;
  /** Nothing is started or contacted before this says so. */
  confirm(plans: readonly StartPlan[]): Promise<boolean>;
}

const AT_ONCE = 4;

/** A plugin's server can load any of the plugin's files. */
const holds = ({ kind, placement }: SkillSource, server: Skill) =>
  (kind === 'plugin' || kind === 'extension') &&
  placement !== undefined &&
  liesWithin(server.placement?.location ?? server.target, [placement.location]);

async function whySkipped(
  plan: StartPlan,
  sources: readonly SkillSource[],
  scanner: Scanner,
  { offline, options }: Connecting,
) {
  if (isSwitchedOff(plan.server)) return 'it is switched off';
  if (offline && plan.launch.transport !== 'stdio') return 'it is remote, and svc is offline';
  // With every layer, since `--layers` could leave out the one that would flag it.
  const judge = async (skill: Skill) => whyUnfit(skill, await scanner.scan(skill, { ...options, layers: undefined }));
  const unfit = await judge(plan.server);
  if (unfit) return `it ${unfit}`;
  for (const holder of sources.filter((source) => holds(source, plan.server))) {
    const why = await holder.load().then(judge, () => 'could not be read');
    if (why) return `its ${holder.kind} ${why}`;
  }
  return distrustOfServer(plan, new TrustRecords());
}

async function answered(plan: StartPlan, asking: Asking): Promise<Skill> {
  const { askServer } = await import('../../core/mcp/ask-server.js');
  const mask = maskOfGiven(plan);
  try {
    return withToolList(plan.server, toolListText(await askServer(plan.launch, asking), mask));
  } catch (error) {
    return unanswered(plan.server, safeText(mask(error instanceof Error ? error.message : String(error))));
  }
}

/** The same sources, where each server holds its list of tools, or says why it does not. */
export async function connectServers(
  sources: readonly SkillSource[],
  scanner: Scanner,
  connecting: Connecting,
): Promise<SkillSource[]> {
  const plans = await planServers(sources, projectFolder());
  const results = new Map<StartPlan | undefined, Skill>();
  for (const plan of plans.values()) {
    const { server, missing } = plan;
    const skipped = await whySkipped(plan, sources, scanner, connecting);
    const unset = missing.length > 0 ? safeText(`svc has no value for ${missing.join(', ')}`) : undefined;
    const why = skipped ?? unset;
    if (why === undefined) continue;
    connecting.skipping(server.target, why);
    results.set(plan, (skipped ? unasked : unanswered)(server, why));
  }

  const fit = [...plans.values()].filter((plan) => !results.has(plan));
  if (fit.length > 0 && (await connecting.confirm(fit))) {
    const ask = async (plan: StartPlan) => ({ plan, server: await answered(plan, connecting) });
    for await (const ready of inOrder(fit, ask, { atOnce: AT_ONCE, ahead: fit.length })) {
      for (const { plan, server } of ready) results.set(plan, server);
    }
  } else for (const plan of fit) results.set(plan, unasked(plan.server, 'you declined'));

  return sources.map((source) => {
    const server = results.get(plans.get(source));
    return server ? { ...source, load: async () => server } : source;
  });
}
