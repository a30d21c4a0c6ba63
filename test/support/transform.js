// @ts-check
// Jest's transformer for TypeScript. The compiler would take about ten times as long on a cold cache.
const { transformSync } = require('esbuild');

/** @type {import('@jest/transform').SyncTransformer} */
module.exports = {
  process: (source, sourcefile) => transformSync(source, { loader: 'ts', format: 'cjs', target: 'node20', sourcemap: true, sourcefile }),
};
