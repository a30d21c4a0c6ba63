// All that the assertions need of `inspect`.

export { faults, gpuSharing, networkPaths, nodeSharing } from './separation';
export { snapshotOf } from './snapshot';
export { parseManifests, readManifests } from '../files';
export { checkManifests, Team } from '../inspect/check';
export { conformanceOf } from '../inspect/conformance';
export { render } from '../inspect/outcome';
export { isHarmless, planOf, withSingleCopies } from '../inspect/plan';
export { formatPlan } from '../inspect/plan/format';
export { readSynthesized, synthesizedFrom } from '../inspect/synthesized';
