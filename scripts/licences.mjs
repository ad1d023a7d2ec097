import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|copying|copyright|notice)/i;
const LICENCE_SECTION = /^(?:#+ Licen[cs]e\b|Licen[cs]e\n-)[\s\S]*/im;

function noticeOf(folder) {
  const { name, version, license, author, repository } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  // Some packages have their licence only as a section of the README.
  const readme = readdirSync(folder).find((file) => /^readme\.md$/i.test(file));
  const inReadme = () => readme && LICENCE_SECTION.exec(readFileSync(join(folder, readme), 'utf8'))?.[0].trim();
  const text = texts.join('\n\n') || inReadme();
  if (!text) throw new Error(`${name} is bundled, and its package has no licence text`);
  const credit = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(', ');
  return `${name} ${version} (${license})\n${credit}\n\n${text}\n`;
}

/** The licence of each library that has a file among these. */
export function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  const notices = [...folders].sort().map(noticeOf);
  return ['program.js and the dashboard hold code of these libraries.\n', ...notices].join(`\n${'-'.repeat(80)}\n`);
}
