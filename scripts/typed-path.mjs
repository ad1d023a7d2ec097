import { resolve } from 'node:path';

/** npm runs a script in the package's folder, wherever the path was typed. */
export const typedPath = (path) => resolve(process.env.INIT_CWD ?? '.', path);
