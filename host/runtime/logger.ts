import { createRequire } from 'node:module';
import type pino from 'pino';
import type { Settings } from '../../config/schema.js';
import { maskSecrets, printable } from '../../core/text/evidence.js';
import type { Logger } from '../contracts/index.js';

type LogSettings = Settings['log'];
type Method = keyof Logger;

const require = createRequire(import.meta.url);

const LEVELS: Record<Method, LogSettings['level']> = { debug: 'DEBUG', info: 'INFO', warn: 'WARNING', error: 'ERROR' };
const RANKS = Object.values(LEVELS);
const SECRET_FIELDS = ['authorization', 'api_key', 'apiKey', 'token', 'secret', 'password'];

function asText(line: string): string {
  const { time, level, message, ...fields } = JSON.parse(line);
  const pairs = Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return `${printable([time, level, message, ...pairs].join(' '))}\n`;
}

/** pino hides whole fields. A token inside a message or a value is masked here. */
function masked(line: string): string {
  return `${JSON.stringify(JSON.parse(line), (_, value) => (typeof value === 'string' ? maskSecrets(value) : value))}\n`;
}

function openPino(format: LogSettings['format']): pino.Logger {
  const create: typeof pino = require('pino');
  return create(
    {
      level: 'debug',
      base: null,
      messageKey: 'message',
      timestamp: create.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: LEVELS[label as Method] }) },
      redact: { paths: SECRET_FIELDS.flatMap((field) => [field, `*.${field}`]), censor: '****' },
      hooks: { streamWrite: (line) => (format === 'text' ? asText(masked(line)) : masked(line)) },
    },
    // Written at once, so that a worker's last lines survive its end.
    create.destination({ fd: 2, sync: true }),
  );
}

/** Writes to stderr. Most commands log nothing, so pino is loaded with the first line. */
export function createLogger({ level, format }: LogSettings): Logger {
  let log: pino.Logger | undefined;
  const writer = (method: Method): Logger[Method] => {
    if (RANKS.indexOf(LEVELS[method]) < RANKS.indexOf(level)) return () => {};
    return (message, fields = {}) => {
      log ??= openPino(format);
      log[method](fields, message);
    };
  };
  return { debug: writer('debug'), info: writer('info'), warn: writer('warn'), error: writer('error') };
}
