/** The password in an `Authorization: Basic` header, or nothing. The user's name does not matter. */
export function basicPassword(authorization: string): string {
  const credentials = Buffer.from(/^Basic +(\S+)$/i.exec(authorization)?.[1] ?? '', 'base64').toString();
  return /:(.*)/.exec(credentials)?.[1] ?? '';
}

export const BASIC_CHALLENGE = { 'WWW-Authenticate': 'Basic realm="svc", charset="UTF-8"' };
