import { expectClean } from './commands';
import { channelTemplate, joinCliques, serveComputeDomains } from './fixtures/compute-domains';
import { ControlPlane, pod, sharedControlPlane, VERSIONS } from './harness';
import { deploy } from './support';
import { GpuCluster } from '../../src';
import { PROBE_CONTAINER } from '../../src/admission/probes/ordinary-pod';
import { selects, steeringOf } from '../../src/kube/scheduling';
import { routesOf } from '../../src/model/placement';
import { podSettings } from '../../src/model/pod-settings';
import { readModel } from '../../src/releases/records';
import { synth } from '../support/declare';
import { EXAMPLES, loadExample } from '../support/examples';

const version = VERSIONS[VERSIONS.length - 1];
let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane(version);
});

const needsNewest = ({ settings }: ReturnType<typeof modelOf>) => settings.mutation || settings.allocation === 'DRA';
const modelOf = (cluster: GpuCluster) => readModel(synth(cluster))!;
// To an API server the eks example is bank-eks and time-sliced again, so gitops.test.ts only checks what it would
// store.
const clusters = EXAMPLES.filter((example) => example !== 'eks')
  .flatMap((example) => loadExample(example).clusters.map((cluster) => ({ example, id: cluster.node.id, cluster })))
  .filter(({ cluster }) => version === '1.34' || !needsNewest(modelOf(cluster)));

const BUILT_IN = ['Pod', 'Deployment', 'StatefulSet', 'Job'];

test.each(clusters)(
  '$example ($id) applies at the first try, runs its workloads on their pools, passes audit and verify, and holds its quotas',
  async ({ example, cluster }) => {
    await plane.reset();
    const model = modelOf(cluster);
    const domains = loadExample(example).workloads.filter(({ kind }) => kind === 'ComputeDomain');
    await (domains.length > 0 && serveComputeDomains(plane));
    const { objects, poolOfNode } = await deploy(plane, cluster);
    for (const { metadata, spec } of domains) {
      await joinCliques(plane, [...poolOfNode.keys()]);
      await plane.create(channelTemplate(metadata.namespace, spec.channel.resourceClaimTemplate.name));
    }

    const workloads = loadExample(example).workloads.filter(({ metadata }) =>
      model.tenants.some(({ namespaces }) => namespaces.includes(metadata.namespace)),
    );
    await plane.apply(workloads);
    // Without Kueue's controller a queued workload is never admitted; test/cluster/queueing.test.ts covers those.
    for (const workload of workloads.filter(
      ({ kind, metadata }) => BUILT_IN.includes(kind) && !metadata.labels?.['kueue.x-k8s.io/queue-name'],
    )) {
      const { namespace, name } = workload.metadata;
      const { nodeSelector, affinity } = workload.kind === 'Pod' ? workload.spec : workload.spec.template.spec;
      const pods = await plane.waitFor(`the pods of ${name}`, async () => {
        const own = (await plane.list('Pod', { namespace })).filter(({ metadata }) => metadata.name.startsWith(name));
        return own.length === (workload.spec.replicas ?? workload.spec.parallelism ?? 1) && own;
      });
      const tenant = model.tenants.find(({ namespaces }) => namespaces.includes(namespace))!;
      const steering = steeringOf({ nodeSelector, affinity });
      const wanted = routesOf(model, tenant, namespace)
        .filter(({ selector }) => selects(steering, { name: '', labels: selector }))
        .map(({ pool }) => pool);
      for (const { metadata } of pods) {
        expect(wanted).toContain(poolOfNode.get(await plane.bound(namespace, metadata.name)));
      }
    }

    await expectClean(plane, objects);

    // Each grant is filled in turn and emptied again, since together they may oversubscribe a pool.
    for (const tenant of model.tenants.filter(({ enforcement }) => enforcement.quota)) {
      for (const namespace of tenant.namespaces) {
        await plane.deletePods(namespace);
      }
    }
    for (const tenant of model.tenants.filter(({ enforcement }) => enforcement.quota)) {
      for (const namespace of tenant.namespaces) {
        for (const route of routesOf(model, tenant, namespace)) {
          // The pools of a group fill the same cap.
          await (route.group && plane.deletePods(namespace));
          // Claims are counted when they are made, not when their pod is: see test/cluster/dra.test.ts.
          for (const unit of route.units.filter(({ kind, claimTemplate }) => kind !== 'extra' && !claimTemplate)) {
            const asking = (name: string, count: number) => {
              const settings = podSettings({ route, amounts: [{ unit, count }] }, tenant.runtimeClass);
              const { limits, labels, nodeSelector, tolerations, priorityClassName, runtimeClassName } = settings;
              const containers = [{ ...PROBE_CONTAINER, resources: { limits } }];
              const schedulingGates = route.queue ? [{ name: 'kueue.x-k8s.io/admission' }] : undefined;
              const object = pod(namespace, name, {
                containers,
                nodeSelector,
                tolerations,
                priorityClassName,
                runtimeClassName,
                schedulingGates,
              });
              return { ...object, metadata: { ...object.metadata, labels } };
            };
            const size = unit.shared ? 1 : unit.perNode;
            const prefix = `${route.pool}-${unit.id.replace(/\W/g, '-')}`;
            for (let taken = 0; taken < unit.granted; taken += size) {
              await plane.create(asking(`${prefix}-${taken}`, Math.min(size, unit.granted - taken)));
            }
            expect((await plane.try.create(asking('one-more', 1))).message).toMatch(/exceeded quota/);
            if (!route.queue) {
              expect(poolOfNode.get(await plane.bound(namespace, `${prefix}-0`))).toBe(route.pool);
            }
          }
        }
        await plane.deletePods(namespace);
      }
    }
  },
);
