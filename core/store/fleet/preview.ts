import type { Knex } from 'knex';
import type { ActKind } from '../../acts/act.js';
import { hasExpired } from '../../findings/suppressions.js';
import type { FleetEffect } from '../../fleet/preview.js';
import type { Version } from '../../fleet/records.js';
import type { ComponentKind } from '../../setup/component.js';
import type { RulingRecord } from '../../team/review.js';
import { fromColumn, toColumn } from '../columns.js';
import type { Database } from '../database.js';
import { among, type Paging } from '../rows.js';
import { having, type Narrow, NUMBER, pageOfMachines, versionsAt, whereAny } from './matching.js';
import { machineOf, VERSION_COLUMNS, versionOf } from './rows.js';

/** The acts of one kind that a rule forbids, in components of these kinds. */
export interface Forbidden {
  readonly rule: string;
  readonly facet: ActKind;
  readonly terms: readonly string[];
  readonly kinds?: readonly ComponentKind[];
}

/** A policy, in the terms of what is installed. */
export interface Demands {
  readonly forbidden: readonly Forbidden[];
  readonly needApproval: readonly ComponentKind[];
}

async function approvals(db: Knex): Promise<RulingRecord[]> {
  const records: string[] = await db('rulings').where({ kind: 'approval', revoked: false }).pluck('record');
  return records.map((record): RulingRecord => JSON.parse(record)).filter((one) => !hasExpired(one, Date.now()));
}

/** As an expression: most versions are of one kind, and SQLite would fetch them one by one through its index. */
const ofKinds = (db: Knex, kinds: readonly ComponentKind[]) => among(db, db.raw("kind || ''"), kinds);

/** The content has none of these approvals. */
function lacking(db: Knex, some: readonly RulingRecord[]): Knex.Raw {
  const hashes = some.map(({ content_hash }) => content_hash);
  return db.raw('(stored_hash is null or not ?)', [among(db, 'stored_hash', hashes).wrap('(', ')')]);
}

function breaking(db: Knex, { facet, terms, kinds }: Forbidden, approved: readonly RulingRecord[]): Narrow {
  const exempt = approved.filter((one) => one.exempt);
  const listed = terms.map(toColumn);
  return (query, way) => {
    if (kinds) query.where(ofKinds(db, kinds));
    if (exempt.length > 0) query.where(lacking(db, exempt));
    const doing = db('fleet_terms').select('version');
    if (way === 'find') return query.whereIn(NUMBER, doing.where({ facet }).where(among(db, 'term', listed)));
    // As expressions, so that a version's few terms are read, and not the rule's many looked up.
    doing.whereRaw("facet || '' = ?", [facet]).where(among(db, db.raw("term || ''"), listed));
    return whereAny(query, doing.where('fleet_terms.version', db.ref(NUMBER)));
  };
}

function failing(db: Knex, { forbidden, needApproval }: Demands, approved: readonly RulingRecord[]): Narrow {
  const broken = forbidden.map((one) => breaking(db, one, approved));
  return (query, way) =>
    query.where((any) => {
      if (needApproval.length > 0) any.where(ofKinds(db, needApproval)).where(lacking(db, approved));
      else if (broken.length === 0) any.whereRaw('false');
      for (const one of broken) any.orWhere((part) => void one(part, way));
    });
}

/** What a policy would block. */
export class FleetPreview {
  constructor(private readonly database: Database) {}

  /** Every distinct act of this kind that something installed does. */
  async terms(facet: ActKind): Promise<string[]> {
    const sql = 'select distinct term from fleet_terms where facet = ?';
    return (await this.database.select<{ term: string }>(sql, [facet])).map(({ term }) => fromColumn(term));
  }

  /** Those of these contents that some machine has. */
  installed(hashes: readonly string[]): Promise<string[]> {
    return this.database.read((db) =>
      db('fleet_versions')
        .where(among(db, 'stored_hash', hashes))
        .where('machine_count', '>', 0)
        .pluck('stored_hash'),
    );
  }

  /** What `demands` block and `others` do not. */
  blocked(demands: Demands, others: Demands, paging: Paging): Promise<FleetEffect> {
    return this.database.read(async (db) => {
      const approved = await approvals(db);
      const [fails, failsOthers] = [failing(db, demands, approved), failing(db, others, approved)];
      const narrow: Narrow = (query, way) => fails(query, way).whereNot((part) => void failsOthers(part, 'test'));
      const { query, versions: version_count } = await having(db, narrow);
      const machines = await pageOfMachines(db, query, paging);
      const page: (Version & { number: number })[] = await versionsAt(db, narrow, version_count, paging).select(
        'number',
        ...VERSION_COLUMNS,
      );
      const rules = new Map<number, Set<string>>(page.map(({ number }) => [number, new Set()]));
      for (const one of demands.forbidden) {
        const numbers: number[] = await breaking(
          db,
          one,
          approved,
        )(db('fleet_versions').where(among(db, 'number', [...rules.keys()])), 'test').pluck('number');
        for (const number of numbers) rules.get(number)?.add(one.rule);
      }
      return {
        version_count,
        machine_count: machines.total,
        versions: page.map(({ number, ...row }) => ({ ...versionOf(row), rules: [...(rules.get(number) ?? [])] })),
        machines: machines.rows.map(machineOf),
      };
    });
  }
}
