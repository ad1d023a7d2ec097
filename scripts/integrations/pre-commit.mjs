#!/usr/bin/env node
import { spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { builtCommand } from './built-command.mjs';

/** pre-commit puts nothing between the flags and the files, and a file may be named `--fail-on=never`. */
const asPath = (word) => (word.startsWith('-') && lstatSync(word, { throwIfNoEntry: false }) ? `./${word}` : word);

const args = [builtCommand(), 'scan', '--changed-files', ...process.argv.slice(2).map(asPath)];
const { status } = spawnSync(process.execPath, args, { stdio: 'inherit', env: { SVC_OFFLINE: '1', ...process.env } });
process.exitCode = status ?? 2;
