import { readdirSync, readFileSync } from 'fs';
import { join } from 'path';
import { ApiObject, App, Chart, Yaml, YamlOutputType } from 'cdk8s';
import { Construct } from 'constructs';
import fc from 'fast-check';
import {
  Enforcement,
  GpuCluster,
  GpuModel,
  GpuQueueing,
  GpuTenant,
  IsolatedGpuTenant,
  MigPartitionedPool,
  NetworkPeer,
  Nodes,
  Port,
  SharedTimeSlicedPool,
  WholeGpuPool,
} from '../../src';
import { readManifests } from '../../src/kube/files';
import { emptyFolder } from '../cli/folders';
import { find, newCluster, synth, team, wholePool } from '../support/declare';

const PROPS = { kubernetesVersion: '1.34' };
const L4 = { gpu: GpuModel.L4, gpusPerNode: 4 };
const identity = ({ kind, metadata }: any) => `${kind} ${metadata.namespace} ${metadata.name}`;

/** One declaration. `pick` decides the order of its steps, lists and maps, and where each construct sits. */
function declare(cluster: GpuCluster, pick: (choices: number) => number = () => 0) {
  const shuffled = <T>(items: T[]) =>
    items
      .map((item) => ({ item, rank: pick(100) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  const map = <T>(given: Record<string, T>) => Object.fromEntries(shuffled(Object.entries(given)));
  const scopes = [cluster, new Construct(cluster, 'Group'), new Construct(new Construct(cluster, '9'), 'Default')];
  const once = <T>(make: (scope: Construct) => T) => {
    let made: T;
    return () => (made ??= make(scopes[pick(scopes.length)]));
  };
  const train = once(
    (scope) =>
      new WholeGpuPool(scope, 'train', {
        ...L4,
        nodes: Nodes.named(shuffled(['t-1', 't-2', 't-10'])),
        extraNodeLabels: map({ 'a.io/a': 'a', 'a.io/b': 'b' }),
      }),
  );
  const spare = once((scope) => new WholeGpuPool(scope, 'spare', { ...L4, nodes: Nodes.provisioned(2) }));
  const mig = once(
    (scope) =>
      new MigPartitionedPool(scope, 'mig', {
        gpu: GpuModel.A100_80GB,
        gpusPerNode: 2,
        nodes: Nodes.named(['m-1']),
        slices: map({ '3g.40gb': 1, '2g.20gb': 1, '1g.10gb': 2 }),
      }),
  );
  const dev = once(
    (scope) =>
      new SharedTimeSlicedPool(scope, 'dev', {
        ...L4,
        nodes: Nodes.provisioned(1),
        replicas: 4,
        retainedConfigs: shuffled([{ replicas: 2 }, { replicas: 8 }]),
      }),
  );
  const red = once(
    (scope) =>
      new GpuTenant(scope, 'red', {
        adminGroups: shuffled(['r1', 'r2']),
        quota: { cpu: 4, objects: map({ pods: 5, secrets: 5 }) },
      }),
  );
  const blue = once(
    (scope) =>
      new GpuTenant(scope, '7', { adminUsers: shuffled(['b1', 'b2']), adoption: { admission: Enforcement.WARN } }),
  );
  const steps: Array<() => unknown> = [
    () => train().grant(red(), { gpus: 4, guaranteed: 2 }),
    () => spare().grant(red(), { gpus: 2 }),
    () => train().grant(blue(), { gpus: 4 }),
    () => mig().grant(blue(), { slices: map({ '1g.10gb': 2, '3g.40gb': 1 }) }),
    () => dev().grant(blue(), { shares: 4 }),
    () => red().allowEgressTo(NetworkPeer.tenant(blue()), shuffled([Port.tcp(80), Port.tcp(443)])),
    () => red().allowEgressTo(NetworkPeer.cidr('10.0.0.0/8', shuffled(['10.1.0.0/16', '10.2.0.0/16']))),
    once((scope) => new IsolatedGpuTenant(scope, 'own', { ...L4, nodes: Nodes.named(['o-1']) })),
    once((scope) => new GpuQueueing(scope, 'queues', { priorities: map({ low: 1, high: 2 }) })),
  ];
  shuffled(steps).forEach((step) => step());
  return { train: train(), mig: mig() };
}

beforeEach(() => void jest.spyOn(console, 'warn').mockImplementation(() => {}));

test('the bytes are the same for any order of declaration and any construct path', () => {
  const bytes = (nested: boolean, pick?: (choices: number) => number) => {
    const app = new App();
    const cluster = new GpuCluster(nested ? new Construct(app, 'Stack') : app, 'prod', PROPS);
    declare(cluster, pick);
    return JSON.stringify([cluster.toJson(), cluster.operatorValues], undefined, 1);
  };
  const expected = bytes(false);
  fc.assert(
    fc.property(fc.boolean(), fc.infiniteStream(fc.nat()), (nested, numbers) => {
      expect(bytes(nested, (choices) => numbers.next().value % choices)).toBe(expected);
    }),
    { seed: 5, numRuns: 20 },
  );
});

test.each<[string, (cluster: GpuCluster, pools: ReturnType<typeof declare>) => unknown, string[]]>([
  [
    'on shared pools',
    (cluster, { train, mig }) => {
      const tenant = team(cluster, 'new');
      train.grant(tenant, { gpus: 2, guaranteed: 1 });
      mig.grant(tenant, { slices: { '2g.20gb': 1 } });
    },
    ['pod-updates', 'pods', 'templates'],
  ],
  [
    'with a pool of its own',
    (cluster) =>
      new IsolatedGpuTenant(cluster, 'new', { gpu: GpuModel.H100_80GB, gpusPerNode: 8, nodes: Nodes.named(['h-1']) }),
    ['bindings', 'nodes'],
  ],
])("adding a tenant %s changes no other tenant's objects and no config key", (_, add, policies) => {
  const cluster = newCluster();
  const pools = declare(cluster);
  const before = cluster.toJson();
  add(cluster, pools);
  const after = new Map(cluster.toJson().map((object) => [identity(object), object]));
  // A cohort lends what no tenant is guaranteed, and one role lists the active namespaces.
  const kept = before.filter(
    ({ kind, metadata }) => kind !== 'Cohort' && metadata.name !== 'gpu-tenancy-active-namespaces',
  );
  expect(after.size).toBeGreaterThan(before.length);
  // Some policies list the shared pools, and some the named nodes.
  const changed = kept.filter((object) => JSON.stringify(after.get(identity(object))) !== JSON.stringify(object));
  expect(changed.map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual(
    policies.map((policy) => `ValidatingAdmissionPolicy gpu-tenancy-${policy}`),
  );
});

test("guards come before access, in the file and in Argo CD's waves, and workloads come last", () => {
  const cluster = newCluster();
  new ApiObject(cluster, 'first', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'own' } });
  declare(cluster);
  const objects = cluster.toJson();
  const steps = objects.map(
    ({ metadata }) =>
      `${metadata.labels?.['gpu-tenancy/stage']} ${metadata.annotations?.['argocd.argoproj.io/sync-wave']}`,
  );
  expect(steps.filter((step, index) => step !== steps[index - 1])).toEqual([
    'guards -20',
    'access -10',
    'undefined undefined',
  ]);
  expect([objects[0].kind, objects.at(-2).kind]).toEqual(['ClusterRole', 'RoleBinding']);
  expect(
    objects
      .filter(({ metadata }) => metadata.annotations?.['argocd.argoproj.io/sync-options']?.includes('Prune=false'))
      .map(({ kind, metadata }) => `${kind} ${metadata.name}`),
  ).toEqual(
    ['7', 'own', 'red']
      .map((name) => `Namespace ${name}`)
      .concat(['7', 'own', 'red'].map((name) => `NetworkPolicy ${name}-default-deny`))
      // The memory of each grant that counts pods without a class, since they can outlast it.
      .concat(
        ['7.dev', '7.mig', '7.train', 'own.own', 'red.spare', 'red.train'].map((grant) =>
          expect.stringMatching(`^ResourceQuota ${grant}\\.[0-9a-f]{8}$`),
        ),
      ),
  );
});

test('text that YAML 1.1 takes for something else stays text', () => {
  const cluster = newCluster();
  team(cluster, 'on', { adminGroups: ['no', '1e3', '010', '1_000', '2024-01-01', '~'] });
  const objects = synth(cluster);
  const written = Yaml.stringify(find(objects, 'RoleBinding', 'on-admins'));
  expect(
    written.split('\n').filter((line) => /^ +name(space)?: (on|no|1e3|010|1_000|2024-01-01|~)$/.test(line)),
  ).toEqual([]);
});

describe.each(['FILE_PER_APP', 'FILE_PER_CHART', 'FILE_PER_RESOURCE', 'FOLDER_PER_CHART_FILE_PER_RESOURCE'] as const)(
  'under %s',
  (type) => {
    const newApp = () => new App({ outdir: emptyFolder(), yamlOutputType: YamlOutputType[type] });
    const written = (app: App) =>
      readdirSync(app.outdir, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.yaml'));
    const configMap = (scope: Construct, name: string, namespace: string) =>
      new ApiObject(scope, 'own', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace } });
    const byFile = type.endsWith('RESOURCE');

    function outcome(app: App) {
      try {
        app.synth();
        return readManifests([app.outdir]).length === app.charts.flatMap((chart) => chart.toJson()).length
          ? 'complete'
          : 'overwritten';
      } catch (error) {
        return written(app).length > 0 ? 'half written' : (error as Error).message.match(/\[([a-z-]+)\]$/)?.[1];
      }
    }

    test('every object is written once', () => {
      const app = newApp();
      const cluster = new GpuCluster(app, 'prod', PROPS);
      declare(cluster);
      app.synth();
      const sorted = (objects: any[]) => objects.sort((a, b) => identity(a).localeCompare(identity(b)));
      expect(sorted(readManifests([app.outdir]))).toEqual(sorted(cluster.toJson()));
      expect(
        written(app)
          .map((file) => readFileSync(join(app.outdir, file), 'utf8'))
          .join(''),
      ).not.toMatch(/: [&*]a\d/);
    });

    test('two clusters are kept apart or refused', () => {
      const app = newApp();
      ['east', 'west'].forEach((scope) => new GpuCluster(new Construct(app, scope), 'prod', PROPS));
      expect(outcome(app)).toBe(
        type === 'FILE_PER_APP' || type === 'FILE_PER_RESOURCE' ? 'output-collision' : 'complete',
      );
    });

    test("an object of one's own with the identity of ours is refused", () => {
      const app = newApp();
      configMap(new GpuCluster(app, 'prod', PROPS), 'gpu-tenancy-mig', 'gpu-operator');
      expect(outcome(app)).toBe('output-collision');
    });

    test('the same name in another namespace is refused where it would share a file', () => {
      const [inside, beside] = [newApp(), newApp()];
      configMap(new GpuCluster(inside, 'prod', PROPS), 'gpu-tenancy-mig', 'other');
      new GpuCluster(beside, 'prod', PROPS);
      configMap(new Chart(beside, 'apps'), 'gpu-tenancy-mig', 'other');
      expect([outcome(inside), outcome(beside)]).toEqual([
        byFile ? 'output-collision' : 'complete',
        type === 'FILE_PER_RESOURCE' ? 'output-collision' : 'complete',
      ]);
    });

    test('a name too long for a file is refused', () => {
      const app = newApp();
      wholePool(new GpuCluster(app, 'prod', PROPS), 'pool', {
        nodes: Nodes.manifests([Array(4).fill('n'.repeat(62)).join('.')]),
      });
      expect(outcome(app)).toBe(byFile ? 'output-too-large' : 'complete');
    });

    test('nothing is written when the declaration has an error', () => {
      const app = newApp();
      configMap(new Chart(app, 'apps'), 'first', 'apps');
      const cluster = new GpuCluster(app, 'prod', PROPS);
      ['a', 'b'].forEach((name) => wholePool(cluster, name, { nodes: Nodes.named(['same']) }));
      expect(outcome(app)).toBe('node-in-two-pools');
    });
  },
);

test('an object too large for a client-side apply is refused', () => {
  const cluster = newCluster();
  wholePool(cluster, 'pool', {
    nodes: Nodes.named(Array.from({ length: 5000 }, (_, index) => `${'n'.repeat(55)}-${index}`)),
  });
  expect(() => cluster.toJson()).toThrow('[output-too-large]');
});
