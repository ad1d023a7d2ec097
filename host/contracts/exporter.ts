import type { Scan } from '../../core/findings/scan.js';
import type { Campaign, Signature } from '../../core/intel/model.js';

export type ExportedScan = Pick<
  Scan,
  'scan_id' | 'target' | 'verdict' | 'risk_score' | 'skill_name' | 'content_hash' | 'created_at' | 'duration_ms'
>;

export type ExportRecord = (
  | { readonly kind: 'campaign'; readonly campaign: Campaign }
  | { readonly kind: 'signature'; readonly signature: Signature }
  | { readonly kind: 'scan'; readonly scan: ExportedScan }
) & {
  /** When this version was stored, in epoch microseconds. No two records share one. */
  readonly added: number;
};

export interface ExportQuery {
  /** Only records whose `added` is later. */
  readonly after?: number;
  readonly kinds?: readonly ExportRecord['kind'][];
  /** Only what belongs to the campaign of this name. */
  readonly campaign?: string;
}

export interface ExportSource {
  /** Oldest first. They are fetched a page at a time, as they are consumed. */
  records(query: ExportQuery): AsyncIterable<ExportRecord>;
}

export interface ExportRequest {
  /** Where the exporter is mounted, such as `/api/v1/export/stix`. */
  readonly base: string;
  /** What follows `base`, with no slash at either end. */
  readonly path: string;
  readonly query: Readonly<Record<string, string>>;
  /** The caller's `Accept` header. */
  readonly accept?: string;
  readonly source: ExportSource;
}

export interface ExportDocument {
  /** 200 unless given. */
  readonly status?: number;
  readonly mediaType: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: AsyncIterable<string> | Iterable<string>;
}

export interface Exporter {
  export(request: ExportRequest): ExportDocument | Promise<ExportDocument>;
}
