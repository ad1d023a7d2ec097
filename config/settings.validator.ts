import { compile } from '../core/schema/compile.js';
import { type PartialSettings, SETTINGS_SCHEMA } from './schema.js';

export const isPartialSettings = compile<PartialSettings>(SETTINGS_SCHEMA);
