import type { Token } from '../../runtime/tokens.js';
import type { TeamServer } from './team-server.js';

/** Registered only once the team's server has answered. It is a file of its own so that other scans load no client. */
export const TEAM_SERVER: Token<TeamServer> = Symbol('TeamServer');
