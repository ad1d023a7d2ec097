import { hostname, userInfo } from 'node:os';

/** What the system lists for the user, which no variable moves. A container's user may have no entry. */
function account(): { readonly username?: string; readonly homedir?: string } {
  try {
    return userInfo();
  } catch {
    return {};
  }
}

export const accountHome = (): string | undefined => account().homedir || undefined;

export const accountName = (): string | undefined => account().username;

export const accountAtHost = (): string => [accountName() ?? [], hostname()].flat().join('@');
