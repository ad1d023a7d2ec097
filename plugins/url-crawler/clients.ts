/** A request's headers, with the spelling and in the order of the program that it imitates. */
export type Headers = Readonly<Record<string, string>>;

const CHROME =
  'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/142.0.0.0 Safari/537.36';

const CLIENTS = {
  curl: { 'User-Agent': 'curl/8.7.1', Accept: '*/*' },
  wget: { 'User-Agent': 'Wget/1.21.4', Accept: '*/*', 'Accept-Encoding': 'identity', Connection: 'Keep-Alive' },
  powershell: {
    'User-Agent': 'Mozilla/5.0 (Windows NT; Windows NT 10.0; en-US) WindowsPowerShell/5.1.26100.4652',
    Connection: 'Keep-Alive',
  },
  webClient: { Connection: 'Keep-Alive' },
  requests: {
    'User-Agent': 'python-requests/2.32.5',
    'Accept-Encoding': 'gzip, deflate',
    Accept: '*/*',
    Connection: 'keep-alive',
  },
  httpx: {
    Accept: '*/*',
    'Accept-Encoding': 'gzip, deflate',
    Connection: 'keep-alive',
    'User-Agent': 'python-httpx/0.28.1',
  },
  urllib: { 'Accept-Encoding': 'identity', 'User-Agent': 'Python-urllib/3.12', Connection: 'close' },
  node: {
    connection: 'keep-alive',
    accept: '*/*',
    'accept-language': '*',
    'sec-fetch-mode': 'cors',
    'user-agent': 'node',
    'accept-encoding': 'gzip, deflate',
  },
  nodeHttp: { Connection: 'keep-alive' },
  axios: {
    Accept: 'application/json, text/plain, */*',
    'User-Agent': 'axios/1.12.2',
    'Accept-Encoding': 'gzip, compress, deflate, br',
    Connection: 'keep-alive',
  },
  agent: {
    Accept: 'text/markdown, text/html, */*',
    'User-Agent': 'Claude-User (claude-code/2.1.260; +https://support.anthropic.com/)',
    'Accept-Encoding': 'gzip, compress, deflate, br',
    Connection: 'keep-alive',
  },
  browser: {
    Connection: 'keep-alive',
    'Upgrade-Insecure-Requests': '1',
    'User-Agent': CHROME,
    Accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
    'Accept-Encoding': 'gzip, deflate, br',
    'Accept-Language': 'en-US,en;q=0.9',
  },
} satisfies Record<string, Headers>;

export type Client = keyof typeof CLIENTS;

const CALLS: readonly (readonly [Client, string])[] = [
  ['curl', 'curl(?![.:/])'],
  ['wget', 'wget'],
  ['powershell', 'iwr|irm|Invoke-(?:WebRequest|RestMethod)'],
  ['webClient', 'Download(?:String|File|Data)'],
  ['requests', String.raw`requests\.\w+`],
  ['httpx', String.raw`httpx\.\w+`],
  ['urllib', 'urlopen|urlretrieve|urllib'],
  ['axios', 'axios'],
  ['nodeHttp', String.raw`https?(?:["']\))?\.get`],
  ['node', String.raw`fetch(?=\()`],
];
const CALL = new RegExp(String.raw`\b(?:${CALLS.map(([, call]) => `(${call})`).join('|')})\b`, 'gi');

/** Printable, with no quotation mark and nothing that a shell would expand. */
const AGENT_TEXT = '([ !#%&(-_a-~]{1,200})';
const AGENT = String.raw`(?:["']${AGENT_TEXT}["']|([\w./-]{1,200})(?=\s|$)|${AGENT_TEXT}["'])`;
const AGENT_HEADER = new RegExp(`user-agent["']? ?[:=] ?${AGENT}`, 'i');
/** The same letters mean other things to other programs, as in `pip install -U`. */
const AGENT_FLAGS: Partial<Record<Client, RegExp>> = {
  curl: new RegExp(String.raw`\s(?:-[a-zA-Z]{0,8}A|--user-agent)[ =]${AGENT}`),
  wget: new RegExp(String.raw`\s(?:-[a-z]{0,8}U|--user-agent)[ =]${AGENT}`),
  powershell: new RegExp(String.raw`\s-UserAgent[ =]${AGENT}`, 'i'),
};
const ONE_COMMAND = /^(?:"[^"]*"|'[^']*'|[^;&|])*/;

export interface Fetcher {
  readonly client: Client;
  /** The `User-Agent` that the command sets for itself, which a server may demand as a password. */
  readonly ownAgent: string | undefined;
}

/** The program that fetches the link at `at` in a statement: the last one named before it, or else the first after. */
export function fetcherIn(statement: string, at: number): Fetcher | undefined {
  const calls = [...statement.matchAll(CALL)];
  const call = calls.findLast(({ index }) => index < at) ?? calls[0];
  const client = call && CALLS.find((_, group) => call[group + 1] !== undefined)?.[0];
  if (!client) return undefined;
  const command = ONE_COMMAND.exec(statement.slice(call.index))?.[0] ?? '';
  const agent = AGENT_FLAGS[client]?.exec(command) ?? AGENT_HEADER.exec(statement);
  return { client, ownAgent: agent?.slice(1).find(Boolean)?.trim() };
}

export function headersOf(client: Client, ownAgent?: string): Headers {
  const headers: Headers = CLIENTS[client];
  return ownAgent ? { ...headers, ['user-agent' in headers ? 'user-agent' : 'User-Agent']: ownAgent } : headers;
}
