import { useEffect, useState } from 'preact/hooks';
import { type Query, withQuery } from '../api/client.js';

/** `#/reports/ID?page=2` has the page `reports`, the id `ID` and a query. The id is as written, safe in an API path. */
export interface Address {
  readonly page: string;
  readonly id: string;
  readonly query: URLSearchParams;
}

function currentAddress(): Address {
  const [, page = '', id = '', query] = /^#\/([^/?]*)\/?([\w-]*)[^?]*\??(.*)/.exec(location.hash) ?? [];
  return { page, id, query: new URLSearchParams(query) };
}

/** For `href`, as in `addressOf('/reports', { verdict })`. */
export const addressOf = (path: string, query?: Query) => `#${withQuery(path, query)}`;

export function navigate(path: string, query?: Query): void {
  location.hash = addressOf(path, query);
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const follow = () => setAddress(currentAddress());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return address;
}
