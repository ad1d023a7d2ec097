import { accept } from '../../../core/findings/accept.js';
import type { Scan } from '../../../core/findings/scan.js';
import type { Host } from '../../runtime/host.js';
import { addsPlugins } from '../../runtime/loader.js';
import { HTTP, POLICY, SETTINGS } from '../../runtime/tokens.js';
import { RecordScans } from '../record-scans.js';
import { ScanSkill } from '../scan-skill.js';
import { type Outcome, ScanSources } from '../scan-sources.js';
import { inBatches } from './send-skills.js';
import { TeamServer } from './team-server.js';

/**
 * Has the host's `ScanSkill` and `ScanSources` scan on the team's server. When that cannot be reached,
 * the host stays as it is, `notify` hears why, and the result is undefined.
 */
export async function useServer(host: Host, notify: (notice: string) => void): Promise<TeamServer | undefined> {
  const [scanSkill, recordScans] = [host.resolve(ScanSkill), host.resolve(RecordScans)];
  const settings = host.resolve(SETTINGS);
  const server = new TeamServer(settings, {
    http: host.resolve(HTTP),
    scan: (skill, options) => scanSkill.run(skill, options),
    accept: (scan) => accept(scan, host.resolve(POLICY)(scan.target)),
    notify,
  });
  if (!(await server.greet())) return undefined;
  if (settings.rules.files.length > 0 || addsPlugins(settings.plugins)) {
    notify(`${server.use.address} scans with its own rules and plugins, so those configured here do not run`);
  }

  host.replace(ScanSkill, { run: async (skill, options = {}) => (await server.scan([skill], options))[0] as Scan });
  const inRuns: ScanSources['inRuns'] = async function* (sources, options, quote) {
    for await (const batch of inBatches(sources)) {
      const scans = await server.scan(
        batch.filter((loaded) => 'files' in loaded),
        options,
      );
      yield batch.map((loaded): Outcome => {
        if (!('files' in loaded)) return loaded;
        const scan = scans.shift() as Scan;
        return { scan, kind: loaded.kind, excerpts: quote?.(loaded, scan) };
      });
    }
  };
  host.replace(ScanSources, { inRuns, run: ScanSources.prototype.run });
  // The server has stored its own scans and told the webhooks.
  host.replace(RecordScans, {
    async run(scans, job) {
      const local = scans.filter(({ scan_id }) => !server.made.has(scan_id));
      if (local.length > 0) await recordScans.run(local, job);
    },
  });
  return server;
}
