// The pods that probes start from: ones that the tenant may run.
import { ProbeContext } from './probe';
import { KubeObject } from '../../kube/object';
import { isConfined } from '../../model/holdings';
import { KUEUE } from '../../model/names';
import { Amount, GrantedUnit, Route } from '../../model/placement';
import { podSettings } from '../../model/pod-settings';
import { Fields } from '../../util/data';

export interface ProbePod extends KubeObject {
  readonly spec: Fields & { readonly containers: readonly Fields[]; readonly tolerations: readonly object[] };
}

export const PROBE_NAME = 'gpu-tenancy-probe';

/** Passes Pod Security's restricted level too. */
export const PROBE_CONTAINER = {
  name: 'main',
  image: 'pause',
  securityContext: {
    allowPrivilegeEscalation: false,
    runAsNonRoot: true,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  },
};

export interface Device {
  readonly route: Route;
  readonly unit: GrantedUnit;
}

/** The first thing granted to the namespace that passes the test. */
export function deviceOf({ routes }: ProbeContext, test: (device: Device) => boolean = () => true): Device | undefined {
  return routes
    .flatMap((route) => route.units.map((unit) => ({ route, unit })))
    .find((device) => device.unit.kind !== 'extra' && test(device));
}

/** Placed as `place` would, but with only a selector to keep it on the pool. */
export function placedPod(
  { tenant, namespace }: ProbeContext,
  route: Route | undefined,
  amounts: readonly Amount[],
): ProbePod {
  const settings = route && podSettings({ route, amounts }, tenant.runtimeClass);
  const claims = settings?.resourceClaims ?? [];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: PROBE_NAME, namespace, labels: { ...settings?.labels } },
    spec: {
      containers: [
        { ...PROBE_CONTAINER, resources: { limits: settings?.limits, claims: claims.map(({ name }) => ({ name })) } },
      ],
      nodeSelector: settings?.nodeSelector,
      tolerations: settings?.tolerations ?? [],
      priorityClassName: settings?.priorityClassName,
      runtimeClassName: settings?.runtimeClassName ?? tenant.runtimeClass,
      resourceClaims: claims,
      // As Kueue's webhook would add it.
      schedulingGates: route?.queue && amounts.length > 0 ? [{ name: KUEUE.gate }] : undefined,
    },
  };
}

/** It takes no GPU quota, so a busy tenant can be probed with it. */
export function cpuPod(context: ProbeContext): ProbePod {
  const { routes, tenant } = context;
  return placedPod(context, isConfined(tenant) ? (routes.find(({ isHome }) => isHome) ?? routes[0]) : undefined, []);
}

export function gpuPod(context: ProbeContext, { route, unit }: Device, count = route.fixedCount ?? 1): ProbePod {
  return placedPod(context, route, [{ unit, count }]);
}

export function withSpec(pod: ProbePod, fields: Fields): ProbePod {
  return { ...pod, spec: { ...pod.spec, ...fields } };
}

export function withContainer(pod: ProbePod, fields: Fields): ProbePod {
  return withSpec(pod, { containers: [{ ...pod.spec.containers[0], ...fields }] });
}

export function withToleration(pod: ProbePod, toleration: object): ProbePod {
  return withSpec(pod, { tolerations: [...pod.spec.tolerations, toleration] });
}

export function withMetadata<T extends KubeObject>(object: T, fields: Partial<KubeObject['metadata']>): T {
  return { ...object, metadata: { ...object.metadata, ...fields } };
}
