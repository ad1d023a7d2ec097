import { RE2JS } from 're2js';
import type { ActKind } from '../../host/contracts/index.js';
import { ACT_KINDS, REACHING_OUT } from '../../host/contracts/internal.js';
import type { ActTest, ActTests, ActText, Refuse, WrittenActTest, WrittenRule } from './custom-rule.js';
import { regexSource } from './matcher.js';
import { patternFault } from './pattern-fault.js';

/** The whole field, or `api.github.com` would excuse `api.github.com.example.net`. */
function wildcardPattern(text: string): string {
  const pieces = text.trim().split(/\*+/);
  const body = pieces.map((piece) => RE2JS.quote(piece)).join('.*');
  return String.raw`(?is)\A${body === '.*' ? '.+' : body}\z`;
}

/** The schema checks a list of kinds, but not one that stands alone. */
function kindsNamed(written: string, refuse: Refuse): readonly ActKind[] {
  const kind = ACT_KINDS.find((one) => one === written.trim().toLowerCase());
  if (!kind) refuse(['kind'], `must be one of ${ACT_KINDS.join(', ')}, not ${JSON.stringify(written)}`);
  return kind === 'contacts' ? REACHING_OUT : [kind];
}

function checkedTest({ kind, value, what, trigger, ...terms }: WrittenActTest, refuse: Refuse): ActTest {
  const sources = (name: ActText, written: WrittenActTest[ActText]) =>
    written !== undefined && {
      [name]: [written].flat().map((pattern, index) => {
        if (pattern === null) return null;
        const source = typeof pattern === 'object' ? regexSource(pattern.regex) : wildcardPattern(String(pattern));
        const fault = patternFault(source)?.replace('"unless"', '"except"');
        return fault === undefined ? source : refuse(Array.isArray(written) ? [name, index] : [name], fault);
      }),
    };
  const kinds = kind && [kind].flat().flatMap((one) => kindsNamed(one, refuse));
  return {
    ...terms,
    ...(kinds && { kinds }),
    ...sources('value', value),
    ...sources('what', what),
    ...sources('trigger', trigger),
  };
}

export function checkedActTests(written: WrittenRule, refuse: Refuse): ActTests {
  const tests = (key: 'acts' | 'except') =>
    (written[key] ?? []).map((test, index) => {
      if (key === 'acts' && !test.kind) refuse([key, index], 'must have a kind');
      if (Object.keys(test).length === 0) refuse([key, index], 'is empty, and would excuse every act');
      return checkedTest(test, (field, problem) => refuse([key, index, ...field], problem));
    });
  return { match: tests('acts'), except: tests('except') };
}
