import { STATUS_CODES } from 'node:http';
import type { ExportDocument } from '../../host/contracts/index.js';

export const TAXII_MEDIA_TYPE = 'application/taxii+json;version=2.1';

export class TaxiiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

export const resource = (body: object): ExportDocument => ({
  mediaType: TAXII_MEDIA_TYPE,
  body: [JSON.stringify(body)],
});

/** TAXII's error message, with the `detail` that every error of this API has. */
export function refusal(status: number, detail: string): ExportDocument {
  return {
    status,
    ...resource({ title: STATUS_CODES[status], description: detail, http_status: `${status}`, detail }),
  };
}

const ACCEPTED = /^(?:\*\/\*|application\/(?:\*|json|(?:taxii|stix)\+json))$/;

/** Whether an `Accept` header lets us answer with TAXII 2.1. */
export function acceptsTaxii(accept: string): boolean {
  return accept.split(',').some((range) => {
    const [type = '', ...parameters] = range.toLowerCase().replace(/[\s"]/g, '').split(';');
    return ACCEPTED.test(type) && parameters.every((one) => !one.startsWith('version=') || one === 'version=2.1');
  });
}
