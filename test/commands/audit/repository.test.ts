import { mkdirSync, writeFileSync } from 'fs';
import { dirname, join } from 'path';
import { dump } from 'js-yaml';
import {
  clusterPolicy,
  configMap,
  GPU,
  HARDENED,
  layout,
  namespace,
  networkPolicy,
  node,
  object,
  pod,
  quota,
  timeSliced,
} from './fixtures';
import { emptyFolder, gpuTenancy } from '../../cli/folders';

type Files = Record<string, string | object | object[]>;

const textOf = (content: Files[string]) =>
  typeof content === 'string'
    ? content
    : [content]
        .flat()
        .map((each) => dump(each, { skipInvalid: true }))
        .join('---\n');

/** Each finding as `level id file: the text of its line`. */
async function audit(files: Files, { path = '', format = 'json' } = {}) {
  const root = emptyFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), textOf(content));
  }
  const { code, stdout, stderr } = await gpuTenancy('audit', join(root, path), '--format', format);
  const result = JSON.parse(stdout.replaceAll(`${root}/`, '') || '{}');
  const found = result.findings?.map(
    ({ level, id, file, line }: any) => `${level} ${id} ${file}: ${textOf(files[file]).split('\n')[line - 1].trim()}`,
  );
  return { ...result, code, found, stderr };
}

const CLEAN = { code: 0, found: [], gaps: [] };
const renamed = timeSliced(4, { renameByDefault: true });
const tidy = (name: string, resource = GPU) => [
  namespace(name),
  networkPolicy(name),
  quota(name, { [`requests.${resource}`]: '1' }),
];
const deployment = (where: string | undefined, fields: object = {}) =>
  object('apps/v1', 'Deployment', 'serve', where, {
    spec: { template: { spec: pod('', '', undefined, { limits: { [GPU]: 1 }, ...fields }).spec } },
  });
const privileged = { container: { securityContext: { privileged: true } } };

describe('workloads and a ClusterPolicy', () => {
  const repository = (config: object, fields: object): Files => ({
    'gpu.yaml': [
      clusterPolicy({ devicePlugin: { config: { name: 'p', default: 'any' } } }),
      configMap('p', { any: config }),
    ],
    'ads.yaml': [...tidy('ads'), deployment('ads', fields)],
    'search.yaml': [...tidy('search'), deployment('search')],
  });

  test('are judged without nodes, each finding at its line', async () => {
    expect(await audit(repository({ version: 'v1' }, {}))).toMatchObject(CLEAN);
    expect(await audit(repository(timeSliced(4), privileged))).toMatchObject({
      code: 1,
      gaps: [],
      found: [
        'warning sharing-time-slicing ads.yaml: containers:',
        'error gpu-is-share gpu.yaml: - name: nvidia.com/gpu',
        'error unrequested-gpu ads.yaml: privileged: true',
      ],
    });
  });

  test('have their file and line in SARIF', async () => {
    const files = repository({ version: 'v1' }, privileged);
    const {
      runs: [
        {
          results: [{ locations }],
        },
      ],
    } = await audit(files, { format: 'sarif' });
    const startLine =
      textOf(files['ads.yaml'])
        .split('\n')
        .findIndex((line) => line.includes('privileged')) + 1;
    expect(locations[0].physicalLocation).toEqual({ artifactLocation: { uri: 'ads.yaml' }, region: { startLine } });
  });

  test('ask for what the configs advertise, under limits', async () => {
    const messages = async (...args: [object, object]) =>
      (await audit(repository(...args))).findings.map(({ message }: any) => message);
    expect(await messages(renamed, {})).toEqual(
      Array(2).fill(expect.stringContaining('advertises under none of its configs')),
    );
    expect(await messages({}, { container: { resources: { requests: { [GPU]: 1 } } } })).toEqual([
      expect.stringContaining('under limits'),
    ]);
  });

  test.each(['a.yaml', 'z.yaml'])('a share in %s hides nothing about a like request for a whole GPU', async (file) => {
    const sharer = deployment('ads');
    sharer.metadata.name = 'sharer';
    sharer.spec.template.metadata = { annotations: { 'gpu-fraction': '0.5' } };
    const unservable = async (files: Files) =>
      (await audit(files)).findings
        .filter(({ id }: any) => id === 'request-unservable')
        .map(({ message }: any) => message);
    const alone = await unservable(repository(renamed, {}));
    expect(alone).not.toEqual([]);
    expect(await unservable({ ...repository(renamed, {}), [file]: sharer })).toEqual(alone);
  });

  test('are judged beside a dump too', async () => {
    const { found } = await audit({
      'dump.yaml': [node('n', { [GPU]: 1 }), ...tidy('ads')],
      'new.yaml': deployment('ads', privileged),
    });
    expect(found).toEqual(['error unrequested-gpu new.yaml: privileged: true']);
  });
});

describe("the operator's values", () => {
  const values = (config: object) => ({
    toolkit: { env: HARDENED },
    devicePlugin: { config: { create: true, name: 'p', default: 'any', data: { any: dump(config) } } },
  });
  const release = (spec: object) => object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'gpu', 'gpu-operator', { spec });
  const chart = (version: string) => ({ chart: { spec: { chart: 'gpu-operator', version } } });
  const application = (spec: object) => object('argoproj.io/v1alpha1', 'Application', 'gpu', 'argocd', { spec });
  const source = (targetRevision: string, helm: object) => ({ chart: 'gpu-operator', targetRevision, helm });

  test.each<[string, (version: string, own: object) => Files]>([
    ['a HelmRelease', (version, own) => ({ 'a.yaml': release({ ...chart(version), values: own }) })],
    [
      'a generated ConfigMap, for a chart from an OCIRepository',
      (tag, own) => ({
        'kustomization.yaml': {
          resources: ['a.yaml'],
          configMapGenerator: [{ name: 'values', files: ['values.yaml=helm/own.yaml'] }],
        },
        'a.yaml': [
          release({
            chartRef: { kind: 'OCIRepository', name: 'chart' },
            valuesFrom: [{ kind: 'ConfigMap', name: 'values' }],
          }),
          object('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'chart', undefined, {
            spec: { url: 'oci://example.com/gpu-operator', ref: { tag } },
          }),
        ],
        'helm/own.yaml': own,
      }),
    ],
    [
      'an Application, as text',
      (version, own) => ({ 'a.yaml': application({ source: source(version, { values: dump(own) }) }) }),
    ],
    [
      "an Application's file",
      (version, own) => ({
        'a.yaml': application({ sources: [source(version, { valueFiles: ['$git/v.yaml'] })] }),
        'v.yaml': own,
      }),
    ],
    [
      'helmCharts',
      (version, own) => ({
        'kustomization.yaml': { helmCharts: [{ name: 'gpu-operator', version, valuesInline: own }] },
      }),
    ],
    [
      'a k3s HelmChart',
      (version, own) => ({
        'a.yaml': object('helm.cattle.io/v1', 'HelmChart', 'gpu', 'kube-system', {
          spec: { chart: 'gpu-operator', version, valuesContent: dump(own) },
        }),
      }),
    ],
    [
      'a chart that wraps it',
      (version, own) => ({
        'Chart.yaml': { name: 'gpu', dependencies: [{ name: 'gpu-operator', version }] },
        'values.yaml': { 'gpu-operator': own },
      }),
    ],
  ])('are read from %s', async (_, files) => {
    expect(await audit(files('v26.7.0', values(renamed)))).toMatchObject(CLEAN);
    expect((await audit(files('v24.6.0', values(timeSliced(0))))).found).toEqual([
      expect.stringMatching(/^error published-escape/),
      expect.stringMatching(/^error invalid-config .*: replicas: 0$/),
    ]);
  });

  test('that contain themselves are not checked', async () => {
    const endless = application({ source: source('v26.7.0', { values: 'a: &a { b: *a }' }) });
    expect((await audit({ 'a.yaml': endless })).gaps).toEqual([
      expect.stringContaining('some values of Application argocd/gpu'),
    ]);
  });

  test('that are elsewhere are not checked', async () => {
    const elsewhere = release({
      ...chart('v26.7.0'),
      values: values(renamed),
      valuesFrom: [{ kind: 'Secret', name: 'more' }],
    });
    expect(await audit({ 'a.yaml': elsewhere })).toMatchObject({
      code: 2,
      gaps: [expect.stringContaining('some values of HelmRelease gpu-operator/gpu')],
    });
  });
});

test.each<[string, object, RegExp]>([
  ["the plugin's values", { config: { map: { default: dump(timeSliced(4)) } } }, /^error gpu-is-share/],
  [
    'values with a config in the wrong place',
    { migStrategy: 'none', config: timeSliced(4) },
    /^warning config-ignored a.yaml: sharing:/,
  ],
  ['a plugin config', timeSliced(1), /^warning invalid-config a.yaml: replicas: 1/],
  [
    'a MIG config',
    { 'version': 'v1', 'mig-configs': { big: [layout({ '4g.20gb': 2 })] } },
    /^warning impossible-mig-layout a.yaml: big:/,
  ],
  ['a quota', quota('a', { [`limits.${GPU}`]: '1' }), /^error quota-ineffective a.yaml: limits.nvidia/],
])('a file with only %s is judged', async (_, content, expected) => {
  expect((await audit({ 'a.yaml': content }, { path: 'a.yaml' })).found).toEqual([expect.stringMatching(expected)]);
});

test.each([
  [{ channel: 'v24.9' }, ['error published-escape']],
  [{ channel: 'v26.3' }, []],
  [
    { channel: 'v26.3', installPlanApproval: 'Manual', startingCSV: 'gpu-operator-certified.v26.3.0' },
    ['error published-escape'],
  ],
  [{ channel: 'stable' }, ['note version-unknown']],
])('a Subscription with %j', async (spec, expected) => {
  const subscription = object('operators.coreos.com/v1alpha1', 'Subscription', 'gpu', 'gpu', {
    spec: { name: 'gpu-operator-certified', ...spec },
  });
  expect((await audit({ 'a.yaml': subscription })).found).toEqual(
    expected.map((start) => expect.stringContaining(start)),
  );
});

describe('a folder', () => {
  const sound = { 'gpu.yaml': clusterPolicy(), 'ads.yaml': [...tidy('ads'), deployment('ads')] };

  test('is read past files that are no manifests, which are listed', async () => {
    expect(
      await audit({ ...sound, 'home.yaml': 'lights: !include lights.yaml\n', 'renovate.json': '{"extends": []}' }),
    ).toMatchObject({
      ...CLEAN,
      skipped: [{ message: expect.stringMatching(/^home.yaml:1: .*!include/) }, { file: 'renovate.json' }],
    });
    expect(await audit({ 'renovate.json': '{"extends": []}' }, { path: 'renovate.json' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not a Kubernetes object'),
    });
  });

  test.each<[string, Files, string]>([
    [
      'a template',
      { 'job.yaml': 'apiVersion: v1\nkind: Pod\nmetadata:\n  {{- include "labels" . }}\n' },
      'job.yaml, which may hold manifests',
    ],
    [
      'one page of a list',
      { 'list.yaml': { apiVersion: 'v1', kind: 'PodList', metadata: { continue: 'x' }, items: [] } },
      'list.yaml:1, which has a continue token',
    ],
    [
      'two objects of one name',
      { 'other.yaml': deployment('ads', { hostname: 'x' }) },
      'which copy counts of Deployment ads/serve (ads.yaml:',
    ],
    [
      'a field of the wrong type',
      { 'other.yaml': quota('b', { cpu: '${CPU}' }) },
      'ResourceQuota b/gpus (other.yaml:1): spec.hard.cpu must be a quantity',
    ],
    [
      'a namespace that it does not create',
      { 'other.yaml': deployment('web') },
      'in namespace web, which the files do not create',
    ],
    [
      'a patch',
      { 'x/kustomization.yaml': { patches: [{ path: 'p.yaml' }] }, 'x/p.yaml': deployment('ads', privileged) },
      'x/kustomization.yaml (patches)',
    ],
    [
      'a remote base',
      { 'x/kustomization.yaml': { resources: ['https://example.com/base'] } },
      'x/kustomization.yaml patch or fetch',
    ],
    [
      'a chart that asks for GPUs',
      {
        'app.yaml': object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'llm', 'ads', {
          spec: { values: { resources: { limits: { [GPU]: 1 } } } },
        }),
      },
      'the charts of HelmRelease ads/llm',
    ],
  ])('with %s is not clean', async (_, files, gap) => {
    expect(await audit({ ...sound, ...files })).toMatchObject({
      code: 2,
      found: [],
      gaps: [expect.stringContaining(gap)],
    });
  });

  test("leaves to Cilium what its policy may deny, and takes a metrics exporter for the platform's", async () => {
    const cilium = object('cilium.io/v2', 'CiliumNetworkPolicy', 'deny', 'ads', { spec: { endpointSelector: {} } });
    const exporter = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'dcgm-exporter', 'metrics', {
      spec: { values: { runtimeClassName: 'nvidia' } },
    });
    const objects = [...sound['ads.yaml'].filter(({ kind }) => kind !== 'NetworkPolicy'), cilium, exporter];
    expect(await audit({ ...sound, 'ads.yaml': objects })).toMatchObject({
      found: [],
      gaps: [expect.stringContaining('default-deny in namespace ads')],
    });
  });

  test('without anything about GPUs is not clean', async () => {
    expect(await audit({ 'a.yaml': namespace('a') })).toMatchObject({
      code: 2,
      gaps: [expect.stringContaining('no GPU workload')],
    });
  });

  test('gives objects the namespace of what deploys them, and leaves out what a kustomization does not list', async () => {
    const flux = object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'b', 'flux-system', {
      spec: { path: './b', targetNamespace: 'search' },
    });
    const { findings, skipped } = await audit({
      'base/kustomization.yaml': { resources: ['serve.yaml', '../a'] },
      'base/serve.yaml': deployment(undefined, privileged),
      'base/old.yaml': deployment('old', privileged),
      'a/kustomization.yaml': { namespace: 'ads', resources: ['../base'] },
      'b/kustomization.yaml': { resources: ['../base'] },
      'flux.yaml': flux,
    });
    expect(findings.map(({ objects: [ref], file }: any) => `${ref.namespace} ${file}`)).toEqual([
      'ads base/serve.yaml',
      'search base/serve.yaml',
    ]);
    expect(skipped).toMatchObject([{ file: 'base/old.yaml' }]);
  });
});

test('a CDI annotation for a GPU is found in a template that shows no other sign of GPUs', async () => {
  const annotated = (device: string) => {
    const workload = deployment('ads', { limits: undefined });
    workload.spec.template.metadata = { annotations: { 'cdi.k8s.io/devices': device } };
    return { 'gpu.yaml': clusterPolicy(), 'ads.yaml': [...tidy('ads'), workload] };
  };
  expect((await audit(annotated(`${GPU}=all`))).found).toEqual([
    `error unrequested-gpu ads.yaml: cdi.k8s.io/devices: ${GPU}=all`,
  ]);
  expect(await audit(annotated('example.com/nic=all'))).toMatchObject(CLEAN);
});

test.each([
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', { valuesFrom: { name: 'values' } }, 'spec.valuesFrom must be a list'],
  ['argoproj.io/v1alpha1', 'Application', { sources: { chart: 'gpu-operator' } }, 'spec.sources must be a list'],
  ['operators.coreos.com/v1alpha1', 'Subscription', { name: ['gpu-operator'] }, 'spec.name must be text'],
])('a malformed %s %s is not checked, and so not clean', async (apiVersion, kind, spec, problem) => {
  const files = { 'gpu.yaml': clusterPolicy(), 'chart.yaml': object(apiVersion, kind, 'gpu', 'ops', { spec }) };
  expect(await audit(files)).toMatchObject({
    code: 2,
    gaps: [expect.stringContaining(`${kind} ops/gpu (chart.yaml:1): ${problem}`)],
  });
});
