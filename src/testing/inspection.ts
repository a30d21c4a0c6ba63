// All that the assertions need of `inspect`.

export { faults, gpuSharing, networkPaths, nodeSharing } from './separation';
export { snapshotOf } from './snapshot';
export { conformanceOf } from '../inspect/conformance';
export { isHarmless, planOf, withSingleCopies } from '../inspect/plan';
export { formatPlan } from '../inspect/plan/format';
export { readSynthesized, synthesizedFrom } from '../inspect/synthesized';
