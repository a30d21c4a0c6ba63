// The real volume controller and scheduler choose the volumes. The test plays an external provisioner.
import { auditAgainst, objectsOf } from './commands';
import { ControlPlane, KubeObject, pod, ref, sharedControlPlane, VERSIONS } from './harness';
import { deploy } from './support';
import { Enforcement, GpuTenantProps } from '../../src';
import { adminOf, newCluster, synth, team } from '../support/declare';

const DRIVER = 'disks.example.com';
const accessModes = ['ReadWriteOnce'];

const storageClass = (name: string, volumeBindingMode = 'Immediate') => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name },
  provisioner: DRIVER,
  volumeBindingMode,
});
const volume = (name: string, storageClassName: string, spec: object = {}, metadata: object = {}): KubeObject => ({
  ...ref('PersistentVolume'),
  metadata: { name, ...metadata },
  spec: {
    storageClassName,
    accessModes,
    capacity: { storage: '1Ti' },
    persistentVolumeReclaimPolicy: 'Retain',
    csi: { driver: DRIVER, volumeHandle: name },
    ...spec,
  },
});
const claimSpec = (storageClassName: string) => ({
  storageClassName,
  accessModes,
  resources: { requests: { storage: '1Gi' } },
});

const TENANTS: Record<string, GpuTenantProps> = {
  owner: {},
  other: {},
  scratch: { allowedVolumeClasses: ['scratch'] },
  warned: { adoption: { admission: Enforcement.WARN } },
  leaving: {},
};

describe.each(VERSIONS)('volumes on Kubernetes %s', (version) => {
  let plane: ControlPlane;
  const declare = (names: string[]) => {
    const cluster = newCluster({ kubernetesVersion: version });
    names.forEach((name) => team(cluster, name, TENANTS[name]));
    return cluster;
  };

  /** Named after its class. */
  const claim = (namespace: string, className: string, spec: object = {}, metadata: object = {}) =>
    plane.create(
      {
        ...ref('PersistentVolumeClaim'),
        metadata: { name: className, namespace, ...metadata },
        spec: { ...claimSpec(className), ...spec },
      },
      { as: namespace in TENANTS ? adminOf(namespace) : undefined },
    );
  const volumeOf = (subject: KubeObject) =>
    plane.waitFor(`claim ${subject.metadata.name} to be bound`, async () => {
      const { spec, status } = await plane.get(subject);
      return status.phase === 'Bound' && spec.volumeName;
    });
  async function offer(subject: KubeObject) {
    await plane.create(subject);
    await plane.waitFor('an available volume', async () => (await plane.get(subject)).status.phase === 'Available');
  }

  /** The controller tells nobody of a refusal, so the server's own count shows that it has tried. */
  async function refusals(): Promise<number> {
    const lines: string[] = (await plane.request('GET', '/metrics')).body.split('\n');
    const counts = lines.filter((line) => /^\w+_policy_check_total.*"deny".*policy="gpu-tenancy-volumes"/.test(line));
    return counts.reduce((total, line) => total + Number(line.split(' ').pop()), 0);
  }
  async function expectKept(name: string, attempt: () => Promise<unknown>) {
    const before = await refusals();
    await attempt();
    await plane.waitFor('a refusal', async () => (await refusals()) > before);
    expect((await plane.get(ref('PersistentVolume', name))).spec.claimRef).toBeUndefined();
  }
  /** A claim that went on trying would count in the next test. */
  const withdraw = (namespace: string, name: string) => plane.delete(ref('PersistentVolumeClaim', name, namespace));

  async function provision(subject: KubeObject) {
    const { name, namespace, uid } = await plane.waitFor('a request for a new volume', async () => {
      const { ok, body } = await plane.try.get(subject);
      return ok && body.metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] && body.metadata;
    });
    const { storageClassName } = (await plane.get(subject)).spec;
    const annotations = { 'pv.kubernetes.io/provisioned-by': DRIVER };
    await plane.create(volume(`pvc-${uid}`, storageClassName, { claimRef: { name, namespace, uid } }, { annotations }));
    expect(await volumeOf(subject)).toBe(`pvc-${uid}`);
  }

  beforeAll(async () => {
    plane = await sharedControlPlane(version);
    await plane.apply([storageClass('disks'), storageClass('late', 'WaitForFirstConsumer')]);
    await deploy(plane, declare(Object.keys(TENANTS)));
  });
  afterAll(() => plane.stop());

  test('a retained volume goes to no claim of its class until it is given, and the waiting claim is then provisioned', async () => {
    await offer(volume('data', 'disks'));
    await expectKept('data', () => claim('other', 'disks'));
    const unreserved = async () => {
      const { findings } = await auditAgainst(plane, synth(declare(Object.keys(TENANTS))));
      return findings.filter(({ id }) => id === 'volume-unreserved').flatMap(objectsOf);
    };
    expect(await unreserved()).toEqual(['PersistentVolume data']);

    await plane.patch(ref('PersistentVolume', 'data'), { spec: { claimRef: { namespace: 'owner', name: 'disks' } } });
    expect(await volumeOf(await claim('owner', 'disks'))).toBe('data');
    await provision(ref('PersistentVolumeClaim', 'disks', 'other'));
    expect(await unreserved()).toEqual([]);
  });

  test.each([
    ['by-name', {}],
    ['as-bound', { annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } }],
  ])('a claim that names the volume does not get it (%s)', async (name, metadata) => {
    await offer(volume(name, name, { persistentVolumeReclaimPolicy: 'Delete' }));
    await expectKept(name, () => claim('other', name, { volumeName: name }, metadata));
    expect((await plane.get(ref('PersistentVolumeClaim', name, 'other'))).status.phase).not.toBe('Bound');
    await withdraw('other', name);
  });

  test('a label gives a volume to one namespace, even where its class is open to another', async () => {
    await offer(volume('labelled', 'scratch', {}, { labels: { 'gpu-tenancy/namespace': 'owner' } }));
    await expectKept('labelled', () => claim('scratch', 'scratch'));
    await withdraw('scratch', 'scratch');
    expect(await volumeOf(await claim('owner', 'scratch'))).toBe('labelled');
  });

  test('an allowed class, a tenant that is only warned, and a namespace outside the tenants get free volumes', async () => {
    for (const namespace of ['scratch', 'warned', 'default']) {
      await offer(volume(`free-${namespace}`, 'scratch'));
      expect(await volumeOf(await claim(namespace, 'scratch', {}, { name: 'free' }))).toBe(`free-${namespace}`);
    }
  });

  test('the scheduler gives no volume away either', async () => {
    await offer(volume('local', 'late'));
    await claim('other', 'late');
    const user = pod('other', 'user', { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'late' } }] });
    await expectKept('local', () => plane.create(user, { as: adminOf('other') }));
    await plane.patch(ref('PersistentVolume', 'local'), { metadata: { labels: { 'gpu-tenancy/namespace': 'other' } } });
    expect(await plane.bound('other', 'user')).toBe('general');
    await plane.deletePods('other');
  });

  test('a StatefulSet gets a new volume for each replica, and its namespace can be deleted with them', async () => {
    const labels = { app: 'db' };
    const spec = {
      replicas: 2,
      podManagementPolicy: 'Parallel',
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod('', '', { terminationGracePeriodSeconds: 0 }).spec },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec('late') }],
    };
    await plane.create({ ...ref('StatefulSet', 'db', 'leaving'), spec }, { as: adminOf('leaving') });
    for (const name of ['db-0', 'db-1']) {
      await provision(ref('PersistentVolumeClaim', `data-${name}`, 'leaving'));
      expect(await plane.bound('leaving', name)).toBe('general');
    }

    // A removed tenant's waiting claim is judged like any other.
    await claim('leaving', 'afterwards');
    await plane.install(synth(declare(Object.keys(TENANTS).filter((name) => name !== 'leaving'))));
    await expectKept('afterwards', () => offer(volume('afterwards', 'afterwards')));

    const namespace = ref('Namespace', 'leaving');
    await plane.patch(namespace, { metadata: { annotations: { 'gpu-tenancy/delete': 'leaving' } } });
    await plane.delete(namespace);
    await plane.waitFor('the namespace to go', async () => (await plane.try.get(namespace)).status === 404);
  });

  test('a released volume can be given again, and whoever frees it for all is warned', async () => {
    const data = ref('PersistentVolume', 'data');
    await withdraw('owner', 'disks');
    await plane.waitFor('a released volume', async () => (await plane.get(data)).status.phase === 'Released');
    const freed = await plane.try.patch(data, { spec: { claimRef: null } });
    expect(freed).toMatchObject({ ok: true, warnings: [expect.stringContaining('[unreserved-volume]')] });

    const given = await plane.try.patch(data, { spec: { claimRef: { namespace: 'other', name: 'heir' } } });
    expect(given).toMatchObject({ ok: true, warnings: [] });
    expect(await volumeOf(await claim('other', 'disks', {}, { name: 'heir' }))).toBe('data');
  });
});
