import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiObject, App, Chart, Helm, Include, JsonPatch, Yaml } from 'cdk8s';
import * as kplus from 'cdk8s-plus-33';
import fc from 'fast-check';
import { Allocation, Enforcement, GpuCluster, GpuQueueing, GpuTenant, PoolGroup, Workloads } from '../../src';
import { Team } from '../../src/commands/check';
import { placeManifests } from '../../src/commands/place';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { WORKLOAD_KINDS, workloadOf } from '../cluster/fixtures/random-objects';
import { CUSTOM_RESOURCES, object, read, sharedPool, template } from '../commands/check/manifests';
import { newCluster, synth, team, wholePool } from '../support/declare';
import { H100, job, ON_H100 } from '../workloads/support';

let warnings: string[];
beforeEach(() => {
  warnings = [];
  jest.spyOn(console, 'warn').mockImplementation((line) => warnings.push(line));
});
afterEach(() => jest.restoreAllMocks());

const aboutWorkloads = () => warnings.filter((line) => line.startsWith('warning: apps'));

function setUp(props = {}, clusterProps = {}) {
  const cluster = newCluster(clusterProps);
  const app = App.of(cluster);
  const tenant = team(cluster, 'team', props);
  wholePool(cluster, 'h100', H100).grant(tenant, { gpus: 4 });
  const chart = new Chart(app, 'apps', { namespace: 'team' });
  const add = (manifest: any, id = 'app') =>
    new ApiObject(chart, id, { ...manifest, metadata: { ...manifest.metadata, name: id } });
  return { app, cluster, tenant, chart, add };
}

function fileOf(name: string, text: string, mode = 0o644) {
  const path = join(mkdtempSync(join(tmpdir(), 'workloads-')), name);
  writeFileSync(path, text, { mode });
  return path;
}

describe('place', () => {
  const manifests = Yaml.stringify(job(2), { ...job(0), metadata: { name: 'idle' } }, CUSTOM_RESOURCES[0]);

  test.each<[string, (chart: Chart) => any]>([
    ['an Include', (chart) => new Include(chart, 'all', { url: fileOf('all.yaml', manifests) })],
    [
      'a Helm',
      (chart) =>
        new Helm(chart, 'all', {
          chart: 'any',
          helmExecutable: fileOf('helm', `#!/bin/sh\ncat <<'END'\n${manifests}\nEND\n`, 0o755),
        }),
    ],
    ['a Chart', (chart) => new Include(chart, 'all', { url: fileOf('all.yaml', manifests) }) && chart],
  ])('takes %s, and places the pods that ask for GPUs', (_, scopeIn) => {
    const { tenant, chart } = setUp();
    tenant.place(scopeIn(chart));
    const [gpu, idle, ray] = chart.toJson();
    const pods = [gpu.spec, idle.spec, ray.spec.headGroupSpec, ray.spec.workerGroupSpecs[0]].map(
      (each) => each.template.spec,
    );
    expect(pods.map(({ nodeSelector }) => nodeSelector)).toEqual([ON_H100, undefined, undefined, ON_H100]);
    expect(pods[0].containers[0].resources.limits).toEqual({ 'nvidia.com/gpu': 2 });
  });

  test('reaches a workload that joins the scope later, and leaves one alone that has a call of its own', () => {
    const { cluster, tenant, chart, add } = setUp();
    wholePool(cluster, 'l4').grant(tenant, { gpus: 1 });
    tenant.place(chart, { poolName: 'h100' });
    add(job(1), 'late');
    tenant.place(add(job(1), 'own'), { poolName: 'l4' });
    expect(chart.toJson().map(({ spec }) => spec.template.spec.nodeSelector['gpu-tenancy/pool'])).toEqual([
      'h100',
      'l4',
    ]);
  });

  test("keeps a workload's request, knows a RayCluster, and sees a change after it was rendered", () => {
    const { tenant, add } = setUp();
    const [own, ray] = [add(job(2)), add(CUSTOM_RESOURCES[0], 'ray')];
    [own, ray].forEach((each) => tenant.place(each));
    expect(own.toJson().spec.template.spec.containers[0].resources.limits).toEqual({ 'nvidia.com/gpu': 2 });
    expect(ray.toJson().spec.workerGroupSpecs[0].template.spec.nodeSelector).toEqual(ON_H100);
    own.addJsonPatch(JsonPatch.add('/spec/backoffLimit', 3));
    expect(own.toJson().spec.backoffLimit).toBe(3);
  });

  test("takes a chart's placeholders on trust, and says that it could not check them", () => {
    const { tenant, chart, add } = setUp();
    const templated = job(1);
    templated.spec.parallelism = '{{ .Values.pods }}';
    tenant.place(add(templated));
    expect(chart.toJson()[0].spec.template.spec.nodeSelector).toEqual(ON_H100);
    expect(aboutWorkloads()).toEqual([expect.stringContaining('spec.parallelism must be')]);
  });

  const PLATFORMS: Array<[object, (cluster: GpuCluster, tenant: GpuTenant) => unknown]> = [
    [{}, () => {}],
    [{}, (cluster, tenant) => wholePool(cluster, 'l4').grant(tenant, { gpus: 4, isDefault: true })],
    [{}, (cluster, tenant) => sharedPool(cluster).grant(tenant, { shares: 4 })],
    [
      {},
      (cluster, tenant) =>
        new PoolGroup(cluster, 'any', { pools: ['a', 'b'].map((name) => wholePool(cluster, name)) }).grant(tenant, {
          gpus: 4,
          isDefault: true,
        }),
    ],
    [{}, (cluster) => new GpuQueueing(cluster, 'queueing')],
    [{ allocation: Allocation.DRA }, () => {}],
  ];

  test('gives the same objects as the command, or refuses as it does', () => {
    const nodeSelector = fc.constantFrom(
      undefined,
      undefined,
      { zone: 'a' },
      { 'nvidia.com/gpu.product': 'NVIDIA-L4' },
    );
    const builtIn = fc
      .tuple(fc.constantFrom(...WORKLOAD_KINDS), fc.constantFrom(0, 1, 1, 2, 4), nodeSelector)
      .map(([kind, count, selector]) =>
        workloadOf(kind, { metadata: { name: 'app' }, ...template(count, { nodeSelector: selector }) }),
      );
    const cases = fc.record({
      platform: fc.constantFrom(...PLATFORMS),
      manifests: fc.array(fc.oneof(builtIn, fc.constantFrom(...CUSTOM_RESOURCES)), { minLength: 1, maxLength: 4 }),
      pool: fc.constantFrom(undefined, undefined, undefined, 'h100', 'dev'),
      replaceSelectors: fc.boolean(),
    });
    const attempt = (step: () => unknown) => {
      try {
        return JSON.parse(JSON.stringify(step()));
      } catch (error: any) {
        expect(error.message).toMatch(/\[placement-refused\]|holds no grant/);
        return 'refused';
      }
    };
    const results = fc
      .sample(cases, { seed: 27, numRuns: 60 })
      .map(({ platform: [props, declare], pool, replaceSelectors, manifests: all }) => {
        const { cluster, tenant, chart, add } = setUp({}, props);
        declare(cluster, tenant);
        const on = new Team(synthesizedFrom('dist', synth(cluster)), 'team');
        const constructs = all.map((manifest, index) => add(manifest, `app-${index}`));
        const stock = read(...constructs.map((each) => each.toJson()));
        tenant.place(chart, { poolName: pool, replaceSelectors });
        const byCommand = attempt(() => read(placeManifests(stock, on, { pool, replaceSelectors }).yaml));
        expect(attempt(() => constructs.map((each) => each.toJson()))).toEqual(byCommand);
        return byCommand;
      });
    const refused = results.filter((result) => result === 'refused').length;
    expect([refused > 5, refused < 30, JSON.stringify(results).includes('"maxSurge":0')]).toEqual([true, true, true]);
  });
});

describe('synthesis', () => {
  test('stops at what admission would refuse, with the path, and passes the same once it is placed', () => {
    const { app, tenant, add } = setUp();
    const workload = add(job(1));
    expect(() => app.synthYaml()).toThrow(/apps\/app: .* \[pin-pool\]/);
    tenant.place(workload);
    app.synthYaml();
    expect(aboutWorkloads()).toEqual([]);
  });

  test.each<[string, object, object, string[]]>([
    ['admission only warns', { adoption: { admission: Enforcement.WARN } }, {}, ['pin-pool', 'fits-no-node']],
    ['mutation places it', {}, { mutation: true }, []],
  ])('lets an unplaced workload through where %s', (_, props, clusterProps, ids) => {
    const { app, add } = setUp(props, clusterProps);
    add(job(1));
    app.synthYaml();
    expect(aboutWorkloads().map((line) => /\[([a-z-]+)\]$/.exec(line)?.[1])).toEqual(ids);
  });

  test('warns of replicas that would wait and of an unknown kind, until it is told of them', () => {
    const { app, tenant, chart, add } = setUp();
    tenant.place(new kplus.Deployment(chart, 'many', { replicas: 5, containers: [{ image: 'any' }] }));
    add(object('example.com/v1', 'Note', {}), 'note');
    app.synthYaml();
    expect(aboutWorkloads()).toEqual([
      expect.stringMatching(/apps\/many.* \[over-quota\]$/),
      expect.stringMatching(/apps\/note is of a kind .* \[hidden-pods\]$/),
    ]);

    add(object('example.com/v1', 'Note', {}), 'second');
    Workloads.of(app).addKind({ apiGroup: 'example.com', kind: 'Note', podTemplatePaths: [] });
    Workloads.of(app).addKind({ apiGroup: 'example.com', kind: 'Own', podTemplatePaths: ['/spec/pod'] });
    const own = add(object('example.com/v1', 'Own', { pod: template(1) }), 'own');
    expect(() => app.synthYaml()).toThrow(/apps\/own: .* \[pin-pool\]/);
    Workloads.of(own).acknowledge('pin-pool', 'its operator places it');
    app.synthYaml();
    expect(aboutWorkloads().filter((line) => /second|pin-pool/.test(line))).toEqual([]);
    expect(() => Workloads.of(app).acknowledge('typo', 'any')).toThrow(/use one of/);
  });

  test("sees the platform's patches, and installed runtimes", () => {
    const { app, tenant, add } = setUp();
    tenant.place(add(job(2)));
    const quota = tenant.node.findAll().find((child: any) => child.kind === 'ResourceQuota') as ApiObject;
    quota.addJsonPatch(JsonPatch.replace('/spec/hard/requests.nvidia.com~1gpu', '1'));
    add(
      object('serving.kserve.io/v1beta1', 'InferenceService', { predictor: { model: { runtime: 'app' } } }),
      'served',
    );
    const containers = [{ name: 'kserve-container', securityContext: { privileged: true } }];
    const runtime = object('serving.kserve.io/v1alpha1', 'ClusterServingRuntime', { containers });
    Workloads.of(app).addInstalled(fileOf('runtime.yaml', Yaml.stringify(runtime)));
    expect(() => app.synthYaml()).toThrow(/apps\/app: .* allows 1.*\[over-quota\][^]*apps\/served: .*\[pod-security\]/);
  });

  test('holds a tenant from manifests to them, and only warns for one from attributes', () => {
    const path = fileOf('platform.yaml', Yaml.stringify(...setUp().cluster.toJson()));
    const appWith = (declare: (app: App) => unknown) => {
      const app = new App();
      declare(app);
      new ApiObject(new Chart(app, 'apps', { namespace: 'team' }), 'app', job(1));
      return app;
    };
    expect(() => appWith((app) => GpuTenant.fromManifests(app, 'team', { path })).synthYaml()).toThrow('[pin-pool]');
    appWith((app) => GpuTenant.fromAttributes(app, 'team', { grants: [{ poolName: 'h100', gpus: 4 }] })).synthYaml();
    expect(aboutWorkloads()).toEqual([expect.stringContaining('[pin-pool]')]);
  });

  test('takes a workload that one of several clusters with its namespace would run', () => {
    const { app, add } = setUp();
    add(job(1));
    const other = new GpuCluster(app, 'other', { kubernetesVersion: '1.34', mutation: true });
    wholePool(other).grant(team(other), { gpus: 1 });
    expect(() => app.synthYaml()).not.toThrow();
  });

  test('runs nothing for an app without workloads, and checks one with many charts once', () => {
    const { app, tenant, add } = setUp();
    // Once for the output, and once more for each check.
    const renderings = jest.spyOn(add(object('v1', 'ConfigMap')), 'toJson');
    app.synth();
    expect(renderings).toHaveBeenCalledTimes(1);
    for (const name of ['a', 'b', 'c']) {
      tenant.place(new ApiObject(new Chart(app, name, { namespace: 'team' }), name, { ...job(1), metadata: { name } }));
    }
    renderings.mockClear();
    app.synth();
    expect(renderings).toHaveBeenCalledTimes(2);
  });
});
