import type { Passage } from '../../../host/contracts/index.js';
import { derivedFrom, UNKNOWN } from './marks.js';
import { storesIn } from './stores.js';
import type { Trace } from './trace.js';

const POWERSHELL_FETCHERS = [
  'iwr|irm|Invoke-(?:WebRequest|RestMethod)|Download(?:String|File|Data)',
  'Upload(?:String|File|Data)|Start-BitsTransfer',
].join('|');
const FETCHING_PROGRAMS = 'bitsadmin|certutil|curl|wget|mshta|msiexec|regsvr32';
const FETCHING_LIBRARIES = String.raw`Net::HTTP|URI\.open|LWP|HTTParty|http\.(?:Get|Post|NewRequest)|reqwest|file_get_contents|HttpClient`;
const FETCHES = new RegExp(String.raw`\b(?:${POWERSHELL_FETCHERS}|${FETCHING_PROGRAMS}|${FETCHING_LIBRARIES})`, 'i');
/** These are requests even where no address is in sight. */
const CALLS =
  /\b(?:iwr|irm|Invoke-(?:WebRequest|RestMethod)) +[-$]|\bhttp\.(?:Get|Post|PostForm|NewRequest\w*)\(|\b(?:Net::HTTP|HTTParty)\.(?:get|post)\w*\(|\breqwest::get\(/;
const RUNS = /\b(?:iex|Invoke-Expression|mshta|msiexec|regsvr32|eval|instance_eval)\b|scriptblock\]::Create/i;
const SENDS = /-(?:Body|InFile|Form)\b|Upload(?:String|File|Data)|\bpost(?:_form)?\b/i;
const SAVES =
  /(?:-OutFile|-Destination|\s-o)\s+["']?([^\s"']+)|DownloadFile\([^,]+,\s*["']?([^"')]+)|certutil.*https?:\S+\s+"?([^\s"]+)/i;
const LAUNCHES =
  /(?:\bStart-Process|\bstart|\bcall|(?:^|[;\s])&{1,2}|-File|Invoke-Item)\s+(?:-FilePath\s+|\/\w+\s+|""\s+)*["']?([^\s"']+)/gi;
const READS =
  /Get-(?:Content|ChildItem)|\b(?:gc|type|copy)\b|Read(?:All|File)\w*|read_to_string|File\.(?:read|open)|Compress-Archive|Copy-Item|-InFile|file_get_contents|\bopen\b/i;
const WHOLE_ENVIRONMENT =
  /(?:Get-ChildItem|gci|dir|ls) env:(?!\w)|GetEnvironmentVariables\(|os\.Environ\(\)|ENV\.to_(?:h|a|json)|env::vars\(\)|%ENV\b|\$_ENV\b(?!\[)/i;
const VARIABLE = /\$env:(\w+)|Getenv\("(\w+)"|ENV[[{]["']?(\w+)|%(\w+)%/gi;
const DECODES = /FromBase64String|decode64|base64_decode|decode_base64/i;
const ASSIGNMENT = /^\s*(?:my |var |let |set )?\$?(\w+)(?:, ?\w+)? ?:?= ?(?!=)/;
/** A statement, with the lines that continue it. */
const STATEMENT = /(?:[^\n]|(?<=[`^|,({])\n){1,2000}/g;
const WORTH_READING = /https?:|FromBase64String|decode64|base64_decode/i;

/** PowerShell, batch and every language without a parser: a statement at a time, with variables followed by name. */
export function followByPattern(passage: Passage, trace: Trace): void {
  if (!WORTH_READING.test(passage.text) && !CALLS.test(passage.text)) return;
  const variables = new Map<string, string>();
  for (const { 0: statement, index } of passage.text.matchAll(STATEMENT)) {
    if (/^\s*(?:#|\/\/|rem\b|::|Write-|echo\b)/i.test(statement)) continue;
    const site = { passage, start: index, end: index + statement.length };
    const [assignment = '', name] = ASSIGNMENT.exec(statement) ?? [];
    const expression = statement.slice(assignment.length);
    const words = (variables.size > 0 && expression.match(/\w+/g)) || [];
    const used = words.map((word) => variables.get(word.toLowerCase())).filter((known) => known !== undefined);
    let value = used.join(' ').slice(0, 2000);
    if (WHOLE_ENVIRONMENT.test(expression)) value += trace.mark({ kind: 'environment' }, site);
    for (const [, ...names] of expression.search(VARIABLE) === -1 ? [] : expression.matchAll(VARIABLE))
      value += derivedFrom(trace.variable(names.join(''), site));
    if (READS.test(expression) && storesIn(`${expression} ${value}`).length > 0)
      value += trace.read(`${expression} ${value}`, site);
    if (DECODES.test(expression)) value += trace.mark({ kind: 'decoded', encoding: 'base64' }, site);

    const url = /https?:\/\/[^\s"'`)|;,]+/.exec(`${expression} ${value}`)?.[0];
    if (url ? FETCHES.test(expression) : CALLS.test(expression)) {
      value = trace.request(
        site,
        url ?? UNKNOWN,
        SENDS.test(expression) && !/-Headers/i.test(expression)
          ? { body: derivedFrom(value) }
          : { credentials: derivedFrom(value) },
      );
      const file = SAVES.exec(expression)?.slice(1).join('');
      if (file) trace.write(file, value, site);
    }
    if (RUNS.test(expression)) trace.record({ kind: 'run', code: derivedFrom(value), as: 'shell', site });
    for (const [, file = ''] of passage.language === 'powershell' ? expression.matchAll(LAUNCHES) : [])
      trace.launch(file, site);
    if (name)
      variables.set(
        name.toLowerCase(),
        url || storesIn(expression).length > 0 ? `${expression} ${value}` : derivedFrom(value),
      );
  }
}
