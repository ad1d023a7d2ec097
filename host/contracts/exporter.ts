import type { ExportSource } from '../../core/intel/export-source.js';

export interface ExportRequest {
  /** Where the exporter is mounted, such as `/api/v1/export/stix`. Empty on the command line. */
  readonly base: string;
  /** What follows `base`, with no slash at either end. Null on the command line, which wants all in one document. */
  readonly path: string | null;
  /** The values of a repeated parameter are joined by commas. */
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

/** An entry of the OpenAPI document. */
export interface ExportRoute {
  /** Below `base`. A part that varies is `:name`. */
  readonly path: string;
  readonly summary: string;
  readonly mediaType: string;
  /** The names of its query parameters. */
  readonly query?: readonly string[];
}

export interface Exporter {
  readonly routes?: readonly ExportRoute[];
  /** An `InputError` that it throws is shown to the caller. */
  export(request: ExportRequest): ExportDocument | Promise<ExportDocument>;
  /** Puts the host's own refusals, such as a 401, in the form that this format's clients expect. */
  refusal?(status: number, detail: string): ExportDocument;
}
