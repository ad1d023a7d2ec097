import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import ts from 'typescript';
import { EXPORTS } from './entries.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const typed = EXPORTS.filter(({ types }) => types);
const { options } = ts.getParsedCommandLineOfConfigFile('tsconfig.build.json', {}, ts.sys);
const program = ts.createProgram(
  typed.map(({ source }) => source),
  options,
);

/** By path, the declarations that the exports lead to. The rest would name libraries that users do not have. */
const declarations = new Map();

function declare(source) {
  const { diagnostics } = program.emit(program.getSourceFile(source), (file, text) => {
    declarations.set(source, { file, text });
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  for (const { fileName } of ts.preProcessFile(declarations.get(source).text).importedFiles) {
    const imported = resolve(dirname(source), fileName.replace(/\.js$/, '.ts'));
    if (fileName.startsWith('.')) {
      if (!declarations.has(imported)) declare(imported);
    } else if (!(fileName in dependencies)) {
      throw new Error(`The public types reach ${fileName} through ${source}, and users do not have it`);
    }
  }
}

for (const { source } of typed) declare(resolve(source));
rmSync(options.outDir, { recursive: true, force: true });
for (const { file, text } of declarations.values()) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
