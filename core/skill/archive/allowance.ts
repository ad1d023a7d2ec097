import { pastLimit, type SkillLimits } from '../limits.js';

/** An archive may hold many skills, so its allowance is several bundles. */
const BUNDLES_UNPACKED = 4;
const BUNDLES_HELD = 2;
/** Listing takes time and memory too: an archive of empty entries is also a bomb. */
const ENTRY_COST = 2048;

export class AllowanceSpent extends Error {}

/** The work that all the archives of one target may cause between them, however they are nested. */
export class Allowance {
  /** Bytes that tar members may still keep in memory. A zip's members are unpacked only when read. */
  memory: number;
  #bytes: number;

  constructor(readonly limits: SkillLimits) {
    this.memory = limits.maxSkillSize * BUNDLES_HELD;
    this.#bytes = limits.maxSkillSize * BUNDLES_UNPACKED;
  }

  spend(bytes: number): void {
    if (bytes > this.#bytes) throw new AllowanceSpent(`unpacks ${pastLimit(this.limits, 'maxSkillSize')}`);
    this.#bytes -= bytes;
  }

  spendOnEntry(name: string): void {
    this.spend(ENTRY_COST + name.length * 8);
  }
}
