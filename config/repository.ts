import { Repository } from '../core/git/repository.js';

/** The repository that a scan's first path lies in. Git gets this process's environment. */
export const repositoryOfScan = ([first = '.']: readonly string[]): Repository => Repository.around(first, process.env);
