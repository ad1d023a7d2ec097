import { sha256Of } from '../digest.js';
import { reopen } from '../findings/accept.js';
import { NO_BASELINE, revisedEntries } from '../findings/baseline.js';
import type { Scan } from '../findings/scan.js';
import { engineOf } from '../lock/entry.js';
import { TOOL_LIST } from '../mcp/tool-list.js';
import { hashAsReceived } from '../skill/sent-skill.js';
import type { Shown } from './ruling.js';

const IN_FOLDERS: readonly Scan['kind'][] = ['skill', 'plugin', 'extension'];
const NOT_A_NAME = /^(?:\.{0,2}|-)$|\.(?:md|zip|skill|tar|tgz|gz)!?$/i;
/** Agents keep each version of a plugin in a folder of its own. */
const VERSION_FOLDER = /^(?:v?\d+(?:\.\d+)+\S*|[\da-f]{12,40}|unknown|latest)$/;

function folderOf({ target, placement, kind }: Scan): string | undefined {
  const path = (placement?.location ?? target).replace(/(?:^|\/)skill\.md$/i, '');
  const [last = '', parent] = path.split('/').filter(Boolean).reverse();
  const folder = kind !== 'skill' && VERSION_FOLDER.test(last) ? (parent ?? '') : last;
  return NOT_A_NAME.test(folder) ? undefined : folder;
}

/** The same for every version of a component, on any machine. An edit cannot change a folder's name. */
export function lineageOf(scan: Scan): string | null {
  const inFolder = IN_FOLDERS.includes(scan.kind);
  const name = (inFolder ? folderOf(scan) : undefined) ?? scan.skill_name;
  if (!name || !(inFolder || scan.kind === 'mcp_server')) return null;
  return sha256Of(`${scan.kind} ${name}`).slice(0, 32);
}

/** The hashes of the archives around it come after these. */
const filesRead = ({ file_hashes, coverage }: Scan) => file_hashes.slice(0, coverage.files);

export const toolsIn = (files: Shown['files']): string | undefined =>
  files.find(({ file }) => file === TOOL_LIST)?.sha256;

/** The hook knows an MCP server by its entry alone, so a ruling must hold whether or not its tools were listed. */
export function hashesOf(scan: Scan): string[] {
  const isList = ({ file }: { readonly file: string }) => file === TOOL_LIST;
  const [read, { unread }] = [filesRead(scan), scan.coverage];
  if (scan.kind !== 'mcp_server' || ![...read, ...unread].some(isList)) return [scan.content_hash];
  const entry = hashAsReceived({
    files: read.flatMap((one) => (isList(one) ? [] : { path: one.file, sha256: one.sha256 })),
    unread: unread.flatMap((one) => (isList(one) ? [] : { file: one.file, cause: 'unreadable' as const })),
    escapes: [],
  });
  return [...new Set([scan.content_hash, entry])];
}

export function shownBy(scan: Scan): Shown {
  const files = filesRead(scan);
  const { findings, unread } = revisedEntries(NO_BASELINE, '', reopen(scan, 'server'), { ids: [] });
  // The hash of a file that the server never had is only its sender's word.
  const received = unread.filter((one) => files.some(({ file, sha256 }) => file === one.file && sha256 === one.sha256));
  return {
    scan_id: scan.scan_id,
    name: scan.skill_name,
    hashes: hashesOf(scan),
    lineage: lineageOf(scan),
    engine: engineOf(scan),
    acts: scan.acts,
    files,
    accepts: { findings, unread: received },
  };
}
