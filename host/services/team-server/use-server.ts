import { accept } from '../../../core/findings/accept.js';
import type { Host } from '../../runtime/host.js';
import { addsPlugins } from '../../runtime/loader.js';
import { HTTP, POLICY, SETTINGS } from '../../runtime/tokens.js';
import { ScanSkill } from '../scan-skill.js';
import { TeamServer } from './team-server.js';
import { TEAM_SERVER } from './token.js';

/**
 * Has the host's `ScanSkill` and `ScanSources` scan on the team's server. When that cannot be reached,
 * the host stays as it is, `notify` hears why, and the result is undefined.
 */
export async function useServer(host: Host, notify: (notice: string) => void): Promise<TeamServer | undefined> {
  const scanSkill = host.resolve(ScanSkill);
  const settings = host.resolve(SETTINGS);
  const server = new TeamServer(settings, {
    http: host.resolve(HTTP),
    scan: (skill, options) => scanSkill.runLocally(skill, options),
    accept: (scan) => accept(scan, host.resolve(POLICY)(scan.target)),
    notify,
  });
  if (!(await server.greet())) return undefined;
  if (settings.rules.files.length > 0 || addsPlugins(settings.plugins)) {
    notify(`${server.use.address} scans with its own rules and plugins, so those configured here do not run`);
  }
  host.provide(TEAM_SERVER, server);
  return server;
}
