// The pods that workloads in files would make.
import { GpuUse } from './gpu-use';
import { FieldPath, KubeObject, locationOf } from '../../../files';
import { podTemplatesOf } from '../../../model/pod-templates';
import { parseQuantity } from '../../../model/quantity';
import { describeRef, ObjectRef, refOf } from '../../references';
import { PodSpec, TEMPLATE, Typed } from '../../shapes';
import { conform } from '../../shapes/shape';
import { isAccelerator, mentionsGpus } from '../accelerators';
import { allContainers, podFacts, VISIBLE_DEVICES } from '../snapshot/pods';
import { Release, Snapshot, TemplateFacts } from '../snapshot/snapshot';

/** Tools differ on whether a bare `on` among the arguments is text, and no check reads them. */
const CONTAINERS = [{ ...TEMPLATE.spec.containers[0], args: 'any' }] as const;
const JUDGED_TEMPLATE = { ...TEMPLATE, spec: { ...TEMPLATE.spec, containers: CONTAINERS, initContainers: CONTAINERS } };

/** Adds those that have to do with GPUs. Throws an InputError for a field of the wrong type. */
export function readTemplates(object: KubeObject, snapshot: Snapshot): void {
  const workload = { ...refOf(object), namespace: object.metadata.namespace ?? snapshot.unstatedNamespace };
  for (const { template, path, locate } of podTemplatesOf(object)) {
    if (mentionsGpus(JSON.stringify(template)) || asksForDevices(template.spec)) {
      conform(template, JUDGED_TEMPLATE, describeRef(refOf(object)));
      snapshot.noteImages(template.spec, workload, locationOf(object));
      snapshot.templates.push({
        ...factsOf(workload, template),
        locate: (field) => locationOf(object, locate(field) ?? path),
        refusedRequest: refusedRequest(template.spec),
      });
    }
  }
}

const asksForDevices = (spec: object): boolean => (
  [...JSON.stringify(spec).matchAll(/"([\w.-]+\/[\w.-]+)":/g)].some(([, key]) => isAccelerator(key))
);

/** What a chart's values suggest of its pods. Only rendering the chart would show it. */
export function templateOfValues({ ref, namespace = '', values }: Release, use: GpuUse): TemplateFacts {
  const { field, limits, runtimeClass, privileged, variable } = use;
  const container = {
    name: 'in the values',
    resources: { limits },
    securityContext: { privileged: privileged !== undefined },
    env: variable && [{ name: VISIBLE_DEVICES, value: variable.value }],
  };
  const facts = factsOf(ref, { metadata: {}, spec: { runtimeClassName: runtimeClass, containers: [container] } });
  const fieldOf = (path: FieldPath): FieldPath => (
    (path.includes('env') && variable?.field) || (path.includes('privileged') && privileged) || field
  );
  const exposures = facts.exposures.map((exposure) => ({
    ...exposure,
    cause: exposure.cause.replace(/^container/, 'a container'),
  }));
  return { ...facts, namespace, exposures, locate: (path) => locationOf(values, fieldOf(path)), isGuess: true };
}

function factsOf(workload: ObjectRef, { metadata, spec }: { metadata: object; spec: object }): Omit<TemplateFacts, 'locate'> {
  const { name, namespace = '' } = workload;
  return {
    ...podFacts({
      kind: 'Pod',
      metadata: { ...metadata, name, namespace, ownerReferences: undefined },
      spec,
    } as Typed<'Pod'>),
    workload,
  };
}

/** The API server wants an extended resource under limits, in whole units, and any request equal to it. */
function refusedRequest(spec: PodSpec): string | undefined {
  for (const { name, resources: { limits = {}, requests = {} } = {} } of allContainers(spec)) {
    for (const resource of Object.keys({ ...limits, ...requests }).filter(isAccelerator)) {
      const limit = parseQuantity(limits[resource] ?? NaN);
      if (!Number.isInteger(limit) || parseQuantity(requests[resource] ?? limit) !== limit) {
        return `container ${name} must have ${resource} under limits, as a whole number that equals any request`;
      }
    }
  }
  return undefined;
}
