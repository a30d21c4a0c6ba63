// @ts-check
// Exits with 0 when lib needs compiling. It is JavaScript so that it starts at once.
const { existsSync, readdirSync, statSync } = require('fs');

// The last step of compiling writes this file.
const ASSEMBLY = '.jsii';

const inSource = readdirSync('src', { recursive: true }).map((file) => `src/${file}`).filter((file) => /\.(ts|css)$/.test(file));
const inputs = ['package.json', 'README.md', 'projenrc/bundle.ts', ...inSource];
const isFresh = [ASSEMBLY, 'lib/index.js'].every(existsSync)
  && inputs.every((file) => statSync(file).mtimeMs < statSync(ASSEMBLY).mtimeMs);
process.exitCode = isFresh ? 1 : 0;
