import { feedOf, INTERVAL, KEY_PLACE, PRESETS, type WrittenFeed, type WrittenFeeds } from '../core/intel/feeds/feed.js';
import { closed, SECONDS } from '../core/schema/setting.js';
import { safeText } from '../core/text/evidence.js';
import { MASK } from '../core/text/secrets/values.js';

const TEXT = { type: 'string', minLength: 1 };
const SECRET = { ...TEXT, secret: true };
const NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

export const FEEDS = {
  type: 'object',
  secret: true,
  additionalProperties: {
    ...closed({
      preset: { type: 'string', enum: [...PRESETS.keys()] },
      url: SECRET,
      format: TEXT,
      every: { type: ['string', 'number'] },
      timeout: { type: 'number', ...SECONDS },
      headers: { type: 'object', secret: true, additionalProperties: SECRET },
      key: SECRET,
      key_env: SECRET,
    }),
    secret: true,
  },
};

function feedFault(name: string, written: WrittenFeed): string | undefined {
  if (!NAME.test(name)) return ' needs a name of up to 64 letters, digits, dots, dashes and underscores';
  const { url, every, headers = {}, key, key_env } = feedOf(name, written);
  if (url === '') return ` needs a url, or a preset: ${[...PRESETS.keys()].join(', ')}`;
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol)) return '.url must be an HTTP or HTTPS address';
  if (address.host.includes(KEY_PLACE)) return `.url cannot have ${KEY_PLACE} in its host`;
  if (address.username || address.password) return '.url cannot hold a password: give an Authorization header';
  if (!INTERVAL.test(every)) return '.every must be minutes, hours or days, such as 30m, 6h or 1d';
  if (key && key_env) return ' takes key or key_env, not both';
  if (key_env && !/^[A-Za-z_]\w*$/.test(key_env)) return '.key_env must be the name of an environment variable';
  const hasPlace = [url, ...Object.values(headers)].some((text) => text.includes(KEY_PLACE));
  if (hasPlace && !key && !key_env) return ' needs key, or key_env with the name of a variable that holds it';
  return !hasPlace && (key || key_env) ? ` has a key, but no ${KEY_PLACE} in its url or headers` : undefined;
}

export function faultInFeeds(feeds: WrittenFeeds = {}): string | undefined {
  for (const [name, written] of Object.entries(feeds)) {
    const fault = feedFault(name, written);
    if (fault) return `feeds.${safeText(name, 80)}${fault}`;
  }
  return undefined;
}

export const keyOf = ({ key, key_env }: WrittenFeed): string => (key_env ? process.env[key_env] : key)?.trim() ?? '';

/** Any part of an address but its host may be a key. */
export function maskedFeeds(feeds: WrittenFeeds): WrittenFeeds {
  const masked = ([name, written]: [string, WrittenFeed]) => {
    const { name: _name, url, headers, key, ...others } = feedOf(name, written);
    const names = headers && Object.fromEntries(Object.keys(headers).map((header) => [header, MASK]));
    return [name, { url: new URL(url).origin, ...others, headers: names, key: key && MASK }];
  };
  return Object.fromEntries(Object.entries(feeds).map(masked));
}
