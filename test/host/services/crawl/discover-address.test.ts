import { expect, it } from 'vitest';
import { DiscoverAddress } from '../../../../host/services/crawl/discover-address.js';
import { zip } from '../../../support/archives.js';
import { hostWith } from '../../../support/host.js';
import { standIn } from '../../../support/registries.js';
import { skillText } from '../../../support/svc.js';

const token = 'a-private-token';
const REPOSITORY = zip({ 'o-r-1/skills/a/SKILL.md': skillText('a'), 'o-r-1/skills/ab/SKILL.md': skillText('ab') });

async function enterprise(more = {}) {
  const codeload = await standIn(({ pathname }) =>
    pathname === '/page' ? [200, '<!DOCTYPE html>', { 'content-type': 'text/html' }] : [200, REPOSITORY],
  );
  const github = await standIn(({ pathname }, { authorization }) => {
    if (pathname.includes('/echo/')) return [401, `Bad credentials: ${token}`];
    if (authorization !== `Bearer ${token}`) return undefined;
    if (pathname === '/raw/o/r/fix/one/skills/a/SKILL.md') return [200, skillText('a')];
    const known = /^\/api\/v3\/repos\/o\/r\/zipball(?:\/main|(?:\/refs\/heads)?\/fix\/one)?$/.test(pathname);
    return known ? [302, '', { location: codeload.url }] : undefined;
  });
  const settings = { github: { url: github.url, token }, crawler: { allow_hosts: [codeload.host] }, ...more };
  const service = (await hostWith(settings, { inProcess: true })).resolve(DiscoverAddress);
  return { github, codeload, discover: (address) => service.run(address, []) };
}

it.each([
  ['/o/r.git', ['a', 'ab']],
  ['/o/r/tree/main', ['a', 'ab']],
  ['/o/r/archive/refs/heads/fix/one.tar.gz', ['a', 'ab']],
  ['/o/r/tree/fix/one/skills/a/', ['a']],
  ['/o/r/tree/fix%2Fone/skills/ab', ['ab']],
  ['/o/r/blob/fix/one/skills/a/SKILL.md?plain=1', ['a']],
  ['/raw/o/r/fix/one/skills/a/SKILL.md', ['a']],
])('finds the skills at %s, and sends the token to GitHub alone', async (path, names) => {
  const { github, codeload, discover } = await enterprise();
  const { sources, errors } = await discover(github.url + path);
  expect(errors).toEqual([]);
  expect(await Promise.all(sources.map(async ({ load }) => (await load()).name))).toEqual(names);
  expect(JSON.stringify(codeload.requests)).not.toContain(token);
});

it('takes an archive from any other address, with no token, and shows it without its keys', async () => {
  const { codeload, discover } = await enterprise();
  const { sources } = await discover(`http://me:secret@${codeload.host}/all.zip?key=secret`);
  expect(sources[0].target).toBe(`${codeload.url}/all.zip!/o-r-1/skills/a`);
  expect(JSON.stringify(codeload.requests)).not.toContain(token);
});

it.each([
  ['/o/r/tree/main/nowhere', {}, 'no such repository, branch, folder or file'],
  ['/o/echo', {}, /GitHub refused GITHUB_TOKEN.*Bad credentials: \*{4}/],
  ['/o/r', { crawler: {} }, 'SVC_CRAWLER_ALLOW_HOSTS'],
  ['/o/r', { scan: { max_bundle_size: 100 } }, 'larger than 100 bytes'],
])('names the fault at %s with %j', async (path, settings, message) => {
  const { github, discover } = await enterprise(settings);
  expect((await discover(github.url + path)).errors[0].message).toMatch(message);
});

it('refuses a web page', async () => {
  const { codeload, discover } = await enterprise();
  expect((await discover(`${codeload.url}/page`)).errors[0].message).toContain('it is a web page');
});
