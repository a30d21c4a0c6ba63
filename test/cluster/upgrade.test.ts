// What an earlier release wrote is upgraded in place, under tenants that are at work.
import { Testing } from 'cdk8s';
import { perform, stepsOf, Tool } from './fixtures/gitops-tools';
import { ControlPlane, KubeObject, ref, sharedControlPlane } from './harness';
import { deploy } from './support';
import { cpuPod, gpuPod } from '../../src/admission/probes/ordinary-pod';
import { probeContext } from '../../src/admission/probes/probe';
import { ClusterModel } from '../../src/model/types';
import { FIXTURES, stored } from '../released/support';
import { synth } from '../support/declare';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});
afterEach(() => plane.reset());

const accountIn = (namespace: string) => ({
  user: `system:serviceaccount:${namespace}:default`,
  groups: ['system:serviceaccounts', 'system:authenticated'],
});
const leaseIn = (namespace: string) => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  metadata: { name: 'leader', namespace },
});

/** For each namespace a pod without devices, and one for each kind of GPU, as that release would place them. */
function podsOf(model: ClusterModel): KubeObject[] {
  return model.tenants.flatMap((tenant) =>
    tenant.namespaces.slice(0, 2).flatMap((namespace) => {
      const context = probeContext(model, tenant, namespace);
      const withDevices = context.routes.flatMap((route) =>
        route.units
          .filter(({ granted, kind }) => granted > 0 && kind !== 'extra')
          .map((unit) => gpuPod(context, { route, unit })),
      );
      return [cpuPod(context), ...withDevices].map((pod, index) => ({
        ...pod,
        metadata: { ...pod.metadata, name: `pod-${index}` },
      }));
    }),
  );
}

const nodeConfigs = (objects: KubeObject[]) =>
  objects
    .filter(({ kind, metadata }) => /^Node/.test(kind) || /^gpu-tenancy-(mig|device-plugin)$/.test(metadata.name))
    .map(({ kind, metadata, spec, data }) => {
      const { 'gpu-tenancy/stage': _stage, ...labels } = metadata.labels;
      return JSON.stringify([kind, metadata.name, labels, spec, data]);
    })
    .sort();

const UPGRADES: Array<[name: string, tool: Tool, manager?: string]> = [
  ['fleet', 'kubectl'],
  ['migrating', 'Flux in two stages'],
  ['hosted', 'Argo CD', 'argocd-controller'],
  ['claimed', 'Argo CD', 'argocd-controller'],
  ['company', 'kubectl'],
];

test.each(UPGRADES)(
  'the stored output %s is upgraded by %s with no write refused, also between the stages',
  async (name, tool, manager = undefined) => {
    const cluster = FIXTURES.find((fixture) => fixture.name === name)!.declare(Testing.app());
    const { model, objects: released } = stored(name);
    const current = synth(cluster);
    const { recordNamespace, monitoring, defaultPriorityClass } = model.settings;
    for (const namespace of [recordNamespace, monitoring?.namespace ?? recordNamespace]) {
      await plane.try.create(ref('Namespace', namespace));
    }
    if (defaultPriorityClass) {
      await plane.create({ ...ref('PriorityClass', defaultPriorityClass), value: 100, globalDefault: true });
    }
    await deploy(plane, cluster, released);

    const namespaces = model.tenants.flatMap((tenant) => tenant.namespaces);
    const suspended = model.tenants.flatMap((tenant) => (tenant.suspended ? tenant.namespaces : []));
    for (const namespace of namespaces) {
      const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'edit' };
      const subjects = [{ kind: 'ServiceAccount', name: 'default', namespace }];
      await plane.apply([{ ...ref('RoleBinding', 'workload', namespace), roleRef, subjects }, leaseIn(namespace)]);
    }
    await plane.policiesSettled();
    const pods = podsOf(model).filter(({ metadata }) => !suspended.includes(metadata.namespace));
    // Those with devices are left out, so that the quotas keep room for the pods that are tried later.
    const running = pods.filter(({ metadata }) => metadata.name === 'pod-0');
    await Promise.all(running.map((pod) => plane.create(pod)));

    let renewals = 0;
    const refusedLeases = async () => {
      const spec = { leaseTransitions: ++renewals };
      const renew = (namespace: string) => plane.try.patch(leaseIn(namespace), { spec }, { as: accountIn(namespace) });
      const results = await Promise.all(namespaces.map(renew));
      return namespaces.filter((_, index) => !results[index].ok);
    };
    const refusedPods = async () => {
      const again = pods.map((pod) => ({ ...pod, metadata: { ...pod.metadata, name: `next-${pod.metadata.name}` } }));
      const results = await Promise.all(again.map((pod) => plane.try.create(pod, { dryRun: true })));
      return results.flatMap(({ ok, message }, index) => (ok ? [] : `${pods[index].metadata.namespace}: ${message}`));
    };
    const expectWorkGoesOn = async (when: string) => {
      await plane.policiesSettled();
      const refused = { leases: await refusedLeases(), pods: await refusedPods() };
      expect({ when, ...refused }).toEqual({ when, leases: suspended, pods: [] });
    };
    await expectWorkGoesOn('before');

    const steps = stepsOf(tool, released, current);
    const isAccess = ({ object }: (typeof steps)[number]) => object.metadata.labels['gpu-tenancy/stage'] === 'access';
    const firstOfAccess = steps.findIndex((step) => step.verb === 'apply' && isAccess(step));
    for (const [index, step] of steps.entries()) {
      if (index === firstOfAccess) {
        await expectWorkGoesOn('between the stages');
      }
      await perform(plane, [step], manager);
      const after = `${step.object.kind} ${step.object.metadata.name}`;
      expect({ after, leases: await refusedLeases() }).toEqual({ after, leases: suspended });
    }
    await expectWorkGoesOn('after');

    const stillThere = await Promise.all(running.map((pod) => plane.get(pod)));
    expect(stillThere.filter(({ metadata }) => metadata.deletionTimestamp)).toEqual([]);
    if (model.settings.writtenBy === '0.2.0') {
      expect(nodeConfigs(current)).toEqual(nodeConfigs(released));
    }
  },
  240_000,
);
