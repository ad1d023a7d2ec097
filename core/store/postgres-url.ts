import { InputError } from '../input-error.js';

export const isPostgresUrl = (location: string): boolean => /^postgres(?:ql)?:\/\//i.test(location);

function isPercentEncoded(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** The URL without its password and parameters. One that cannot be read is refused, and never repeated. */
export function printableUrl(location: string): string {
  const url = isPostgresUrl(location) && URL.canParse(location) ? new URL(location) : undefined;
  // A password's own /, ? or # ends the host early, and the rest of the password would be taken for a name.
  if (
    !url ||
    !isPercentEncoded(url.username + url.password + url.pathname) ||
    /@/.test(url.pathname + url.hash + url.search.replace(/[?&]\w+=[^&]*/g, ''))
  ) {
    throw new InputError(
      'invalid',
      'The database URL must have the form postgres://USER:PASSWORD@HOST:PORT/NAME, with any /, ?, # or % in the password percent-encoded',
    );
  }
  return `${url.protocol}//${url.username && `${url.username}@`}${url.host}${url.pathname}`;
}

/** Given a raw space, the driver would encode the whole URL again, escapes and all. */
export function driverUrl(location: string): string {
  // The driver takes these modes for the strictest one, with a warning on stderr that is no log line.
  const stricter = !/[?&]uselibpqcompat=true/.test(location);
  const url = location.trim().replaceAll(' ', '%20');
  return stricter ? url.replace(/(?<=[?&]sslmode=)(?:prefer|require|verify-ca)(?=&|$)/, 'verify-full') : url;
}
