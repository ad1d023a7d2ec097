import type { Knex } from 'knex';
import type {
  Component,
  ComponentFilter,
  Installed,
  MachineFilter,
  MachineWith,
  Version,
} from '../../fleet/records.js';
import { fromColumn, toColumn } from '../columns.js';
import type { Database } from '../database.js';
import { nameHas } from '../name-search.js';
import { among, countOf, equalTo, type Page, type Paging } from '../rows.js';
import {
  commonestFirst,
  FEW_MATCHES,
  having,
  installsWithVersions,
  matching,
  type Narrow,
  NUMBER,
  pageOfMachines,
  versionsAt,
  whereAny,
} from './matching.js';
import { labelColumns, type MachineRow, machineOf, VERSION_COLUMNS, versionOf } from './rows.js';

/** Of one component's versions or one machine's matches, in a list. */
const SHOWN = 10;

const isSet = (filter: ComponentFilter) => Object.values(filter).some((value) => value !== undefined);

const installedOf = ({ places, ...row }: Version & { places: string }): Installed => ({
  ...versionOf(row),
  places: JSON.parse(places),
});

/** By the machine's number: the first few of its components that match. */
async function matchesOn(db: Knex, machines: readonly number[], narrow: Narrow) {
  const installs = () => installsWithVersions(db).where(among(db, 'machine', machines));
  const place = db.raw('row_number() over (partition by machine order by installs.version) as place');
  const ranked = narrow(installs(), 'test').select(NUMBER, place);
  const first: number[] = await db.from(ranked.as('ranked')).where('place', '<=', SHOWN).distinct().pluck('number');
  const rows = await installs()
    .where(among(db, db.raw('installs.version + 0'), first))
    .orderBy(NUMBER)
    .select('machine', 'places', ...VERSION_COLUMNS);
  const found = new Map(machines.map((number): [number, Installed[]] => [number, []]));
  for (const { machine, ...row } of rows) {
    const own = found.get(machine);
    if (own && own.length < SHOWN) own.push(installedOf(row));
  }
  return found;
}

/** By the component's number: how many of its versions match, and the commonest of them. */
async function versionsOf(db: Knex, components: readonly number[], narrow: Narrow) {
  const of = (some: readonly number[]) => narrow(db('fleet_versions').where(among(db, 'component', some)), 'test');
  const counts: { component: number; total: number }[] = await of(components)
    .groupBy('component')
    .select('component', db.raw('count(*) as total'));
  const found = new Map(
    counts.map(({ component, total }) => [component, { version_count: total, versions: [] as Version[] }]),
  );
  const few = counts.flatMap(({ component, total }) => (total <= SHOWN ? component : []));
  const many = counts.filter(({ total }) => total > SHOWN);
  const queries = [
    of(few),
    ...many.map(({ component }) => narrow(db('fleet_versions').where({ component }), 'test').limit(SHOWN)),
  ];
  for (const query of queries) {
    for (const { component, ...row } of await commonestFirst(query).select('component', ...VERSION_COLUMNS)) {
      found.get(component)?.versions.push(versionOf(row));
    }
  }
  return found;
}

/** Who has what. */
export class FleetQuestions {
  constructor(private readonly database: Database) {}

  /** By name. Each comes with the first few of the components that it was asked for by. */
  machines(
    { machine, machine_search, labels, quiet_days, ...filter }: MachineFilter,
    paging: Paging,
  ): Promise<Page<MachineWith>> {
    return this.database.read(async (db) => {
      const narrow = isSet(filter) ? matching(db, filter) : undefined;
      const query: Knex.QueryBuilder = narrow ? (await having(db, narrow)).query : db('machines');
      query.where(equalTo({ 'machines.name': machine }));
      if (machine_search !== undefined) query.where(nameHas(db, machine_search));
      if (quiet_days !== undefined) query.where('last_seen', '<=', Math.round(Date.now() - quiet_days * 86_400_000));
      for (const label of labelColumns(labels ?? {})) {
        query.whereIn('number', db('machine_labels').where(label).select('machine'));
      }
      const { total, rows } = await pageOfMachines(db, query, paging);
      const found =
        narrow &&
        (await matchesOn(
          db,
          rows.map(({ number }) => number),
          narrow,
        ));
      return { total, rows: rows.map((row) => ({ ...machineOf(row), components: found?.get(row.number) ?? [] })) };
    });
  }

  machine(id: string): Promise<MachineWith | undefined> {
    return this.database.read(async (db) => {
      const row: MachineRow | undefined = await db('machines').where('id', toColumn(id)).first();
      if (!row) return undefined;
      const all = installsWithVersions(db).where({ machine: row.number }).orderBy(['kind', 'name', NUMBER]);
      return { ...machineOf(row), components: (await all.select('places', ...VERSION_COLUMNS)).map(installedOf) };
    });
  }

  /** The commonest first. */
  versions(filter: ComponentFilter, paging: Paging): Promise<Page<Version>> {
    return this.database.read(async (db) => {
      const narrow = matching(db, filter);
      const total = await countOf(narrow(db('fleet_versions'), 'find'));
      return { total, rows: (await versionsAt(db, narrow, total, paging).select(VERSION_COLUMNS)).map(versionOf) };
    });
  }

  /** The commonest first, each with those of its versions that match. */
  components(filter: ComponentFilter, { limit, offset }: Paging): Promise<Page<Component>> {
    return this.database.read(async (db) => {
      const narrow = matching(db, filter);
      const query = db('fleet_components');
      const matched = narrow(db('fleet_versions'), 'find').distinct('component');
      const total = await countOf(isSet(filter) ? db.from(matched.clone().as('matched')) : query);
      if (isSet(filter)) {
        const own = db('fleet_versions').where('component', db.ref('fleet_components.number')).select('component');
        if (total > FEW_MATCHES) whereAny(query, narrow(own, 'test'));
        else query.whereIn('number', matched);
      }
      const page: (Component & { number: number })[] = await commonestFirst(query).limit(limit).offset(offset);
      const found = await versionsOf(
        db,
        page.map(({ number }) => number),
        narrow,
      );
      const rows = page.flatMap(({ number, kind, name, machine_count }) => {
        const versions = found.get(number);
        return versions ? { kind, name: fromColumn(name), machine_count, ...versions } : [];
      });
      return { total, rows };
    });
  }
}
