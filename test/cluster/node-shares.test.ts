import { ControlPlane, pod, ref, sharedControlPlane, VERSIONS } from './harness';
import { deploy, outcome } from './support';
import { Allocation } from '../../src';
import { sharedNodes } from '../admission/node-shares';
import { adminOf, synth } from '../support/declare';

describe.each(VERSIONS)('on %s', (kubernetesVersion) => {
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await sharedControlPlane(kubernetesVersion);
  });
  afterEach(() => plane.reset());
  afterAll(() => plane.stop());

  const isNew = kubernetesVersion === '1.34';
  const named = (object: any, name: string, namespace = object.metadata.namespace, spec = {}) => ({
    ...object,
    metadata: { name, namespace },
    spec: { ...object.spec, ...spec },
  });

  test.each([Allocation.DEVICE_PLUGIN, ...(isNew ? [Allocation.DRA] : [])])(
    "with %s, a pod's share of a node follows its devices",
    async (allocation) => {
      const { cluster, cases, expected } = sharedNodes({ kubernetesVersion, allocation });
      await plane.install(synth(cluster));
      const outcomes: Record<string, string> = {};
      for (const [title, [object]] of Object.entries(cases)) {
        const as = adminOf(object.metadata.namespace);
        outcomes[title] = outcome(await plane.try.create(object, { as, dryRun: true }));
      }
      expect(outcomes).toEqual(expected);
      const { message } = await plane.try.create(cases['more memory'][0], { dryRun: true });
      expect(message).toContain('102401Mi of memory against 3333m of CPU and 102400Mi of memory');
    },
  );

  test("the largest pods that are admitted leave room for a neighbour's, and cannot grow later", async () => {
    const { cluster, cases } = sharedNodes({ kubernetesVersion });
    await deploy(plane, cluster);
    const size = { cpu: '10', memory: '300Gi' };
    await plane.patch(ref('Node', 'sized-1'), { status: { allocatable: size } }, { subresource: 'status' });
    const [largest] = cases["exactly one GPU's part"];
    for (const [name, namespace] of [
      ['a', 'first'],
      ['b', 'first'],
      ['c', 'second'],
    ]) {
      await plane.create(named(largest, name, namespace), { as: adminOf(namespace) });
      expect(await plane.bound(namespace, name)).toBe('sized-1');
    }
    if (isNew) {
      const resizing = async (memory: string) => {
        const containers = [{ name: 'main', resources: { requests: { memory } } }];
        const options = { subresource: 'resize', type: 'strategic', dryRun: true } as const;
        return outcome(await plane.try.patch(ref('Pod', 'a', 'first'), { spec: { containers } }, options));
      };
      await plane.patch(ref('Pod', 'a', 'first'), { status: { phase: 'Pending' } }, { subresource: 'status' });
      expect([await resizing('101Gi'), await resizing('99Gi')]).toEqual(['node-share', 'allowed']);
    }
  });

  test("verify's label opens a shared pool for the platform, and neither for a tenant nor for its controllers", async () => {
    const { cluster, cases } = sharedNodes({ kubernetesVersion });
    await plane.install(synth(cluster));
    const [plain] = cases['no GPU'];
    const labelled = { ...plain, metadata: { ...plain.metadata, labels: { 'gpu-tenancy/verify': 'run' } } };
    const trying = async (object: any, as?: any) => outcome(await plane.try.create(object, { as, dryRun: true }));
    expect(await trying(labelled)).toBe('allowed');
    expect(await trying(plain)).toBe('node-share');
    expect(await trying(labelled, adminOf('first'))).toBe('node-share');
    expect(await trying(labelled, { user: 'system:serviceaccount:kube-system:job-controller' })).toBe('node-share');
  });

  test('a pod gets no further by a later toleration or a gate', async () => {
    const { cluster, cases } = sharedNodes({ kubernetesVersion });
    await plane.install(synth(cluster));
    const as = adminOf('first');
    const plain = await plane.create(pod('first', 'plain'), { as });
    const tolerating = async (added: object[]) =>
      outcome(await plane.try.patch(plain, { spec: { tolerations: [...plain.spec.tolerations, ...added] } }, { as }));
    expect(await tolerating(cases['no GPU'][0].spec.tolerations)).toBe('node-share');
    expect(await tolerating([{ key: 'example.com/spot', operator: 'Exists' }])).toBe('allowed');

    const released = [];
    for (const [index, title] of ['no GPU', 'more memory', "exactly one GPU's part"].entries()) {
      const schedulingGates = [{ name: 'example.com/hold' }];
      const gated = await plane.create(named(cases[title][0], `gated-${index}`, 'first', { schedulingGates }), { as });
      released.push(outcome(await plane.try.patch(gated, { spec: { schedulingGates: null } }, { as })));
    }
    expect(released).toEqual(['node-share', 'node-share', 'allowed']);
  });
});
