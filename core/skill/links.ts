import type { LinkMember, Member } from './member.js';

/** Linux gives up after as many. */
const MAX_HOPS = 40;
/** Long chains of long links could stall a scan. A link that is not worked out counts as leaving. */
const MAX_STEPS = 4096;
const ABSOLUTE = /^(?:[a-z]:)?[\\/]/i;

export type LinkEnd = { readonly ends: 'inside'; readonly path: string } | { readonly ends: 'outside' | 'nowhere' };

const partsOf = (path: string) => path.split(/[\\/]/).filter((part) => part !== '' && part !== '.');

/** The paths of these members and of the folders above them. The skill's own folder is the empty path. */
export function placesOf(members: readonly Member[]): Set<string> {
  const places = new Set(['']);
  for (let { path } of members) {
    for (; !places.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf('/')))) places.add(path);
  }
  return places;
}

/**
 * Follows links on paper, through each other, without touching the disk: with `a -> .`, the link
 * `b -> a/..` leaves although its text does not. `home` is the skill's real folder, if it has one.
 */
export function linkResolver(links: readonly LinkMember[], home?: string): (link: LinkMember) => LinkEnd {
  const destinations = new Map(links.map((link) => [link.path, link.destination]));
  const root = partsOf(home ?? '');

  return (link) => {
    let at = [...root];
    const ahead = partsOf(link.path).reverse();
    let hops = 0;
    let steps = 0;
    for (let part = ahead.pop(); part !== undefined; part = ahead.pop()) {
      if (part === '..') {
        if (at.pop() === undefined) return { ends: 'outside' };
        continue;
      }
      // Above the skill only the way back down is known: any other folder there could be a link.
      if (at.length < root.length && part !== root[at.length]) return { ends: 'outside' };
      at.push(part);
      const here = at.slice(root.length).join('/');
      const destination = hops === 0 && here === link.path ? link.destination : destinations.get(here);
      steps += at.length + (destination?.length ?? 0);
      if (steps > MAX_STEPS) return { ends: 'outside' };
      if (destination === undefined) continue;
      if (++hops > MAX_HOPS) return { ends: 'nowhere' };
      at.pop();
      if (ABSOLUTE.test(destination)) {
        if (home === undefined) return { ends: 'outside' };
        at = [];
      }
      ahead.push(...partsOf(destination).reverse());
    }
    return at.length < root.length ? { ends: 'outside' } : { ends: 'inside', path: at.slice(root.length).join('/') };
  };
}
