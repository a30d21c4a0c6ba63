import { sharedRuntimeClasses } from '../../model/posture';
import { NVIDIA } from '../../nvidia/names';
import { cel } from '../cel';
import { hasToken } from '../facts';
import { usesAllowedClass } from '../pod-variables';
import { cpuPod, withSpec } from '../probes/ordinary-pod';
import { creating, Probe } from '../probes/probe';
import { defineRule } from '../rule';

/** The server looks a class up before any policy runs, so it must exist. */
const runtimeClassProbe = (name: string): Probe => ({
  id: `runtime-class-${name}`,
  overlaps: ['sandbox'],
  title: `use the runtime class ${name}`,
  waived: (context) =>
    cpuPod(context).spec.runtimeClassName === undefined &&
    [...sharedRuntimeClasses(context.model.settings), ...context.tenant.allowed.runtimeClasses].includes(name),
  build: (context) =>
    creating(cpuPod(context), withSpec(cpuPod(context), { runtimeClassName: name }), [
      { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name }, handler: name },
    ]),
});

export const runtimeClassRule = defineRule({
  id: 'runtime-class',
  summary: 'only allowed runtime classes',
  refuses: 'Any runtime class, except `nvidia` where our values harden the toolkit',
  wayOut: '`allowedRuntimeClasses`',
  field: ['spec', 'runtimeClassName'],
  checks: {
    pods: ({ settings }) => [
      {
        holds: usesAllowedClass(
          'runtimeClassName',
          sharedRuntimeClasses(settings),
          hasToken('runtime-class', 'variables.spec.runtimeClassName'),
        ),
        message: 'a runtime class can expose every GPU of a node',
        detail: cel`
          ': the pod names "' + variables.spec.?runtimeClassName.orValue('')
          + '"; remove runtimeClassName, or ask the platform to list it in allowedRuntimeClasses'`,
      },
    ],
  },
  probes: NVIDIA.runtimeClasses.map(runtimeClassProbe),
});
