import { remembered } from '../../remembered.js';
import { hostOf } from '../../text/hosts.js';
import type { Matcher } from './matcher.js';

/** A URL parser would read `good.example\u200b.evil.example` as far as the backslash, and `a@b` from the `@`. */
const BARE_HOST = /^(?:[a-z][a-z\d+.-]*:\/\/)?[^\s/\\@*?#$%{}…]+\/?$/i;

const nameIn = remembered((text) => (BARE_HOST.test(text) && hostOf(text)) || undefined);

const patternOf = remembered((written) => {
  const [, wildcard, rest = ''] = /^(?:[a-z]+:\/\/)?(\*\.)?(.*)$/is.exec(written.trim()) ?? [];
  return { host: rest.startsWith('.') ? undefined : nameIn(rest), below: wildcard !== undefined };
});

function covers(pattern: string, name: string): boolean {
  const { host, below } = patternOf(pattern);
  return pattern === '*' || (below ? name.endsWith(`.${host}`) : name === host);
}

export const HOSTS: Matcher = {
  fault: (pattern) =>
    pattern === '*' || patternOf(pattern).host
      ? undefined
      : 'must be a host with no path, such as api.example.com or *.example.com',
  couldBe(pattern, value) {
    const name = nameIn(value);
    // Whoever forbids all that is below a domain means the domain too.
    return name === undefined || covers(pattern, name) || name === patternOf(pattern).host;
  },
  surelyIs(pattern, value) {
    const name = nameIn(value);
    return name !== undefined && covers(pattern, name);
  },
};
