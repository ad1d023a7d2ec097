import { posix } from 'node:path';
import { liesIn } from '../paths.js';
import type { Discovery } from '../skill/discovery.js';
import type { Child } from '../skill/tree/folder.js';
import { absolute, type Trail } from './catalog.js';
import { Gathering } from './gather.js';
import type { Ground } from './reach.js';
import type { FolderThing } from './volume.js';

/** What these hold is a dependency's or Git's, and no agent starts there. */
const NO_PROJECT = /(?:^|\/)(?:\.git|node_modules)(?:\/|$)/;

/** Finds agents' files in a folder or an archive, while it is searched for skills. Any folder of it may be a project. */
export class SetUpInTree {
  readonly #gathering: Gathering;

  /** `canRise` is false where nothing above `top` can be read or named. */
  constructor(
    private readonly ground: Ground,
    private readonly top: string,
    private readonly canRise: boolean,
  ) {
    this.#gathering = new Gathering(ground);
  }

  /** `at` runs from the top. */
  visit(at: string, folder: FolderThing['folder'], children: readonly Child[]): void {
    if (NO_PROJECT.test(at)) return;
    const { catalog, volume } = this.ground;
    const path = posix.join(this.top, at);
    const fromAbove = (trail: Trail): Trail => (this.canRise ? trail : { ...trail, root: path });
    const trails = [...(at === '' ? catalog.trailsTo(path).map(fromAbove) : []), ...catalog.trailsFrom(path)];
    this.#gathering.walk.follow(trails, path, { real: volume.at(path)?.real ?? path, folder }, children);
  }

  /** `wholes` are the folders that are scanned with all their files. Only a plugin's settings also stand alone. */
  finish(wholes: readonly { readonly path: string; readonly kind: string }[], claim: (id: string) => boolean) {
    const kinds = new Map(wholes.map(({ path, kind }) => [posix.join(this.top, path), kind]));
    const ownerOf = (path: string): string | undefined =>
      kinds.get(path) ?? (path !== this.top && liesIn(path, this.top) ? ownerOf(posix.dirname(path)) : undefined);
    this.#gathering.gather(({ slot, path, thing }) => {
      const owner = ownerOf(path);
      const inPlugin = slot.place.paths.every((glob) => glob.startsWith('$PLUGIN/'));
      const standsAlone = owner === undefined ? !inPlugin : owner !== 'skill' && slot.place.settings !== undefined;
      return 'member' in thing && standsAlone;
    });
    const { sources, ...rest }: Discovery = this.#gathering.discovery;
    return {
      discovery: { ...rest, sources: sources.filter(({ target }) => claim(absolute(target))) },
      any: sources.length > 0,
      taken: this.#gathering.taken,
    };
  }
}
