import type { Knex } from 'knex';
import { identityOf } from '../../fleet/claim.js';
import { type Claim, MAX_COMPONENTS, type Place, type Push } from '../../fleet/records.js';
import { InputError } from '../../input-error.js';
import { fromColumn, toColumn } from '../columns.js';
import type { Database } from '../database.js';
import { searchName } from '../name-search.js';
import { among } from '../rows.js';
import { labelColumns } from './rows.js';

interface Known {
  readonly number: number;
  readonly component: number;
}

/** A machine's row of `installs`. */
interface Holding extends Known {
  readonly places: string;
}

const nameColumns = (name: string) => ({ name: toColumn(name), search_name: searchName(name) });

const holdingsOf = (trx: Knex, machine: number): Promise<Holding[]> =>
  trx('installs')
    .join('fleet_versions', 'number', 'installs.version')
    .where({ machine })
    .select('number', 'component', 'places');

async function recount(trx: Knex, table: string, before: readonly number[], after: readonly number[]): Promise<void> {
  const [had, has] = [new Set(before), new Set(after)];
  const [gained, lost] = [[...has].filter((one) => !had.has(one)), [...had].filter((one) => !has.has(one))];
  if (gained.length > 0)
    await trx(table)
      .where(among(trx, 'number', gained))
      .increment('machine_count');
  if (lost.length === 0) return;
  await trx(table)
    .where(among(trx, 'number', lost))
    .decrement('machine_count');
  await trx(table)
    .where(among(trx, 'number', lost))
    .where({ machine_count: 0 })
    .delete();
}

/** What a partial push says nothing about: the places that it does not name. */
function withUnnamed(named: readonly Holding[], before: readonly Holding[], push: Push): Holding[] {
  const targets = new Set(push.components.map(({ target }) => target));
  const all = new Map(named.map((one) => [one.number, one]));
  for (const earlier of before) {
    const kept = (JSON.parse(earlier.places) as Place[]).filter(({ target }) => !targets.has(target));
    const places = JSON.stringify([...JSON.parse(all.get(earlier.number)?.places ?? '[]'), ...kept]);
    if (kept.length > 0) all.set(earlier.number, { ...earlier, places });
  }
  return [...all.values()];
}

/** What each machine has. Writes take turns, since they all keep the same counts. */
export class MachineRepository {
  constructor(private readonly database: Database) {}

  /** All or nothing. Gives the identities whose text has not been scanned under `basis`. */
  push(push: Push, key_id: string | null, basis: string): Promise<{ unscanned: Set<string>; count: number }> {
    const claims = new Map<string, Claim & { readonly places: Place[] }>();
    for (const { target, agents, scope, ...claim } of push.components) {
      const identity = identityOf(claim);
      const entry = claims.get(identity) ?? { ...claim, places: [] };
      entry.places.push({ target, agents, scope });
      claims.set(identity, entry);
    }
    return this.database.write(async (trx) => {
      const machine = await this.note(trx, push, key_id);
      const versions = await this.versions(trx, claims);
      const before = await holdingsOf(trx, machine);
      const named = versions.map((one) => ({ ...one, places: JSON.stringify(claims.get(one.identity)?.places) }));
      const after = push.partial ? withUnnamed(named, before, push) : named;
      if (after.length > MAX_COMPONENTS) {
        throw new InputError('too-large', `A machine may have ${MAX_COMPONENTS} components. Make a whole push`);
      }
      await this.replace(trx, machine, before, after);
      await trx('machines').where({ number: machine }).update({ component_count: after.length });
      const unscanned = new Set(versions.flatMap((one) => (one.basis === basis ? [] : one.identity)));
      return { unscanned, count: after.length };
    }, 'fleet');
  }

  /** Gives what is forgotten, or nothing when there is no such machine. */
  forget(id: string): Promise<{ name: string; components: number } | undefined> {
    return this.database.write(async (trx) => {
      const row = await trx('machines').where('id', toColumn(id)).first('number', 'name', 'component_count');
      if (!row) return undefined;
      await this.replace(trx, row.number, await holdingsOf(trx, row.number), []);
      await trx('machines').where({ number: row.number }).delete();
      return { name: fromColumn(row.name), components: row.component_count };
    }, 'fleet');
  }

  private async note(trx: Knex.Transaction, { id, name, labels, partial }: Push, key: string | null): Promise<number> {
    const key_id = toColumn(key);
    const known = await trx('machines').where({ id }).first('number', 'key_id', 'labels');
    // One that reported while the server had no keys is the first key's to report it.
    if (known && known.key_id !== null && known.key_id !== key_id) {
      const advice = `An administrator can free it with "svc fleet forget ${id}"`;
      throw new InputError('conflict', `This machine reports under another key. ${advice}`);
    }
    const written = labels ? JSON.stringify(labels) : (known?.labels ?? '{}');
    const row = { ...nameColumns(name), labels: written, key_id, partial, last_seen: Date.now() };
    const [{ number }] = await (known
      ? trx('machines').where({ id }).update(row, 'number')
      : trx('machines').insert({ ...row, id, first_seen: row.last_seen, component_count: 0 }, 'number'));
    if (labels && written !== known?.labels) {
      await trx('machine_labels').where({ machine: number }).delete();
      const rows = labelColumns(labels).map((label) => ({ ...label, machine: number }));
      await this.database.insert(trx, 'machine_labels', rows);
    }
    return number;
  }

  /** The row of each claim, made if need be. */
  private async versions(trx: Knex.Transaction, claims: ReadonlyMap<string, Claim>) {
    const read = (identities: readonly string[]): Promise<(Known & { identity: string; basis: string | null })[]> =>
      trx('fleet_versions')
        .where(among(trx, 'identity', identities))
        .select('number', 'component', 'identity', 'basis');
    const known = await read([...claims.keys()]);
    const seen = new Set(known.map(({ identity }) => identity));
    const fresh = [...claims].filter(([identity]) => !seen.has(identity));
    if (fresh.length === 0) return known;
    const components = await this.components(
      trx,
      fresh.map(([, claim]) => claim),
    );
    const rows = fresh.map(([identity, { kind, name, version, purl, content_hash }]) => ({
      identity,
      component: components.get(`${kind} ${toColumn(name)}`),
      kind,
      ...nameColumns(name),
      version: toColumn(version),
      purl: toColumn(purl),
      content_hash,
      machine_count: 0,
    }));
    await this.database.insert(trx, 'fleet_versions', rows);
    return [...known, ...(await read(rows.map(({ identity }) => identity)))];
  }

  /** Their numbers, by kind and stored name. */
  private async components(trx: Knex.Transaction, claims: readonly Claim[]): Promise<Map<string, number>> {
    const rows = claims.map(({ kind, name }) => ({ kind, name: toColumn(name), machine_count: 0 }));
    await this.database.insert(trx, 'fleet_components', rows, 'on conflict do nothing');
    const names = rows.map(({ name }) => name);
    const all = await trx('fleet_components').where(among(trx, 'name', names));
    return new Map(all.map(({ kind, name, number }) => [`${kind} ${name}`, number]));
  }

  /** Writes only what differs, which for most pushes is nothing. */
  private async replace(trx: Knex.Transaction, machine: number, before: Holding[], after: Holding[]): Promise<void> {
    const beyond = (some: Holding[], others: Holding[]) => {
      const placesOf = new Map(others.map(({ number, places }) => [number, places]));
      return some.filter(({ number, places }) => placesOf.get(number) !== places);
    };
    const gone = beyond(before, after).map(({ number }) => number);
    if (gone.length > 0)
      await trx('installs')
        .where({ machine })
        .where(among(trx, 'version', gone))
        .delete();
    const added = beyond(after, before).map(({ number, places }) => ({ machine, version: number, places }));
    await this.database.insert(trx, 'installs', added);
    for (const [table, column] of [
      ['fleet_versions', 'number'],
      ['fleet_components', 'component'],
    ] as const) {
      const numbers = (holdings: Holding[]) => holdings.map((one) => one[column]);
      await recount(trx, table, numbers(before), numbers(after));
    }
  }
}
