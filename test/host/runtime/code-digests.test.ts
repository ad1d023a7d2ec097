import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { codeDigests } from '../../../host/runtime/code-digests.js';
import { OWN_CODE } from '../../../host/runtime/own-code.js';
import { STORE } from '../../../host/runtime/tokens.js';
import { SweepRegistry } from '../../../host/services/crawl/sweep-registry.js';
import { ScanSkill } from '../../../host/services/scan-skill.js';
import { ServeCopy } from '../../../host/services/serve-copy.js';
import { hostWith, skillNamed } from '../../support/host.js';
import { ROOT, svc } from '../../support/svc.js';
import { tempFolder } from '../../support/temp-folder.js';

const LAYERS = ['rule_engine'];

function checkout() {
  const root = tempFolder({});
  const filter = (path) => !/host.(?:dashboard|sdk)$/.test(path);
  for (const path of ['core', 'host', 'plugins', 'package-lock.json'])
    cpSync(join(ROOT, path), join(root, path), { recursive: true, filter });
  return root;
}

it('changes with the code, models and parsers that judge a skill, and with nothing else', () => {
  const root = checkout();
  const changedBy = (edit) => {
    const [before, , after] = [codeDigests(root), edit(), codeDigests(root)];
    const plugins = Object.keys(after.plugins).filter((name) => after.plugins[name] !== before.plugins[name]);
    return after.engine === before.engine ? plugins : ['engine', ...plugins];
  };
  const editing = (path) =>
    changedBy(() => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      appendFileSync(join(root, path), '\0');
    });
  const upgrading = (name) =>
    changedBy(() => {
      const lock = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
      lock.packages[`node_modules/${name}`].version += '1';
      writeFileSync(join(root, 'package-lock.json'), JSON.stringify(lock));
    });

  for (const path of ['core/text/normalize.ts', 'core/lazy-libraries.ts', 'core/acts/act.ts', 'core/findings/score.ts'])
    expect(editing(path)).toEqual(['engine']);
  for (const path of ['words/secrecy.ts', 'model/weights.bin'])
    expect(editing(`plugins/rule-engine/${path}`)).toEqual(['rule-engine']);
  for (const path of ['core/reports/advice.ts', 'host/http/routes/scans.ts', 'core/text/.DS_Store'])
    expect(editing(path)).toEqual([]);
  for (const name of ['yaml', 'tldts', 'tldts-core']) expect(upgrading(name)).toContain('engine');
  expect(upgrading('unbash')).toContain('rule-engine');
  expect(upgrading('koa')).toEqual([]);
});

it('is the same in another folder, with other line endings', () => {
  const root = checkout();
  for (const name of readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.ts')))
    writeFileSync(join(root, name), readFileSync(join(root, name), 'utf8').replace(/\r?\n/g, '\r\n'));
  expect(codeDigests(root)).toEqual(OWN_CODE);
});

it('gives the build the revision that the source has', async () => {
  const { stdout } = svc(['scan', '-', '--layers', LAYERS.join(), '--format', 'json'], { input: 'Say hello.' });
  const scan = await (await hostWith({})).resolve(ScanSkill).run(skillNamed('a'), { layers: LAYERS });
  expect(JSON.parse(stdout).revisions.rules).toBe(scan.revisions.rules);
});

it("reaches scans, sweeps and the team's copy, and fails no job that another build has queued", async () => {
  const revisions = async () => {
    const host = await hostWith({ rules: { files: [join(ROOT, 'examples/rules/acme.yaml')] } }, { inProcess: true });
    host.provide(STORE, {});
    const sweeps = host.resolve(SweepRegistry);
    const scans = host.resolve(ScanSkill);
    return {
      scan: (await scans.run(skillNamed('a'), { layers: LAYERS })).revisions.rules,
      sweep: await sweeps.rules({ layers: LAYERS }),
      copy: (await host.resolve(ServeCopy).rules()).revision,
      job: JSON.stringify(await scans.pipeline.addedLayers({})),
    };
  };
  const before = await revisions();
  const changedBy = async (plugin) => {
    const digest = OWN_CODE.plugins[plugin];
    OWN_CODE.plugins[plugin] = 'edited';
    const after = await revisions().finally(() => Object.assign(OWN_CODE.plugins, { [plugin]: digest }));
    return Object.keys(before).filter((key) => after[key] !== before[key]);
  };
  expect(await changedBy('rule-engine')).toEqual(['scan', 'sweep', 'copy']);
  expect(await changedBy('custom-rules')).toEqual(['copy']);
  expect(await changedBy('export-stix')).toEqual([]);
});
