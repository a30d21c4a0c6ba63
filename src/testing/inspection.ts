// All that the assertions need of the readings and the commands.

export { faults, gpuSharing, networkPaths, nodeSharing } from './separation';
export { snapshotOf } from './snapshot';
export { parseManifests, readManifests } from '../kube/files';
export { checkManifests, Team } from '../commands/check';
export { conformanceOf } from '../readings/conformance';
export { withSingleCopies } from '../readings/conformance/difference';
export { render } from '../outcome';
export { formatPlan, isHarmless, planOf } from '../commands/plan';
export { readSynthesized, synthesizedFrom } from '../releases/synthesized';
