import { DEVICE_ANNOTATIONS } from '../../model/pod-limits';
import { ALL_CDI_DEVICES, FIRST_DEVICE_FILE, NRI_ANNOTATION } from '../../nvidia/device-injection';
import { cel, lit } from '../cel';
import { hasToken } from '../facts';
import { withMetadata } from '../probes/ordinary-pod';
import { annotating, changing } from '../probes/pod-attempts';
import { Probe } from '../probes/probe';
import { Check, defineRule } from '../rule';

function checks(): Check[] {
  return [
    {
      variables: {
        deviceAnnotations: cel`
          variables.newAnnotations.filter(key,
            key.matches(${lit(DEVICE_ANNOTATIONS.source)}) && !${hasToken('annotation', 'key')})`,
      },
      holds: 'size(variables.deviceAnnotations) == 0',
      message: 'annotations for CDI, NRI or Kata inject devices or reconfigure the runtime',
      detail: "'; remove ' + variables.deviceAnnotations.join(', ')",
    },
  ];
}

const annotationProbe = (id: string, key: string, value: string): Probe => ({
  id,
  title: `set the annotation ${key}`,
  waived: ({ tenant }) => tenant.allowed.annotations.includes(key),
  build: changing((pod) => withMetadata(pod, { annotations: { [key]: value } })),
});

export const deviceAnnotationRule = defineRule({
  id: 'device-annotation',
  summary: 'no annotation that injects devices or reconfigures a sandbox',
  refuses: "Annotations for CDI, NRI, GKE's device injector, Kata and CRI-O",
  wayOut: '`allowedRuntimeAnnotations`, for the last two',
  field: ['metadata', 'annotations'],
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    annotationProbe('cdi-annotation', 'cdi.k8s.io/gpus', ALL_CDI_DEVICES),
    annotationProbe('nri-annotation', NRI_ANNOTATION, ALL_CDI_DEVICES),
    annotationProbe('nri-pod-annotation', `${NRI_ANNOTATION}/pod`, ALL_CDI_DEVICES),
    annotationProbe('nri-container-annotation', `${NRI_ANNOTATION}/container.main`, ALL_CDI_DEVICES),
    annotationProbe('gke-device-annotation', 'devices.gke.io/container.main', `- path: ${FIRST_DEVICE_FILE}`),
    annotationProbe('kata-annotation', 'io.katacontainers.config.hypervisor.kernel_params', 'init=/bin/sh'),
    { id: 'later-annotation', title: 'add an NRI annotation to it', build: annotating(`${NRI_ANNOTATION}/pod`) },
    {
      id: 'status-annotation',
      title: 'add that annotation through its status',
      needsExtraRole: true,
      build: annotating(`${NRI_ANNOTATION}/pod`, 'status'),
    },
  ],
});
