// @ts-check
// Jest's transformer for TypeScript. The compiler would take about ten times as long on a cold cache.
const { transformSync } = require('esbuild');

// esbuild puts each export behind two getters, which every call from another file would pay for.
const footer = 'module.exports = Object.defineProperty({ ...module.exports }, "__esModule", { value: true });';

/** @type {import('@jest/transform').SyncTransformer} */
module.exports = {
  process: (source, sourcefile) =>
    transformSync(source, { loader: 'ts', format: 'cjs', target: 'node20', sourcemap: true, sourcefile, footer }),
};
