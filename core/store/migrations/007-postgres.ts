import type { Knex } from 'knex';
import { isPostgres } from '../database.js';

/** An entry of a B-tree holds 2,704 bytes at most, and these columns can hold more. */
const INDEXES_OF_LONG_TEXT = `
  drop index scans_content_hash_target_added_index, signatures_lookup_key_index, signatures_origin_index,
    campaigns_name_index;
  create index scans_content_hash_target_added_index on scans (content_hash, substr(target, 1, 400), added);
  create index signatures_lookup_key_index on signatures using hash (lookup_key);
  create index signatures_patterns_index on signatures (added) where lookup_key is null;
  create index signatures_origin_index on signatures using hash (origin);
  create index campaigns_name_index on campaigns using hash (name)`;

/** SQLite's integers have 64 bits, and it sorts text by its bytes. */
const COLUMNS_AS_IN_SQLITE = `
  alter table campaigns alter total_skills_affected type bigint;
  alter table scans alter duration_ms type bigint;
  alter table hourly_scans alter hour type bigint;
  alter table hourly_findings alter hour type bigint, alter name type text collate "C";
  alter table signatures alter id type text collate "C"`;

/**
 * A sequence is not rolled back and holds up nobody. The shared lock tells readers, until the transaction ends, that
 * times above its key may still appear. The other lock makes reading and setting the sequence one step, and leaving
 * its block by an exception frees it at once.
 */
const INSERTION_CLOCK = `
  create sequence insertion_times minvalue 0;
  create function reserve_insertion_times(earliest bigint, wanted bigint) returns bigint language plpgsql as $$
  declare
    reserved bigint;
  begin
    perform pg_advisory_xact_lock_shared(last_value) from insertion_times;
    begin
      perform pg_advisory_xact_lock(1937138481, -1);
      select greatest(earliest, last_value + 1) into reserved from insertion_times;
      perform setval('insertion_times', reserved + wanted - 1);
      raise exception 'reserved';
    exception when raise_exception then
      return reserved;
    end;
  end $$`;

/** What PostgreSQL needs to behave as SQLite does. */
export async function up(db: Knex): Promise<void> {
  if (!isPostgres(db)) return;
  for (const statements of [INDEXES_OF_LONG_TEXT, COLUMNS_AS_IN_SQLITE, INSERTION_CLOCK]) await db.raw(statements);
}
