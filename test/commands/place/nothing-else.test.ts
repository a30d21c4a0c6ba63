import { Allocation, GpuCluster, GpuQueueing, PoolGroup } from '../../../src';
import { checkManifests, Team } from '../../../src/commands/check';
import { placeManifests } from '../../../src/commands/place';
import { team, wholePool } from '../../support/declare';
import { container, deployment, read, teamIn, template } from '../check/manifests';

const granted = (cluster: GpuCluster) => wholePool(cluster, 'pool').grant(team(cluster), { gpus: 4 });
const usual = teamIn(granted);
const dra = teamIn(granted, { allocation: Allocation.DRA });

function place(on: Team, manifest: unknown, wish = {}) {
  const { yaml, notes } = placeManifests(read(manifest), on, wish);
  const objects: any[] = read(yaml);
  return { yaml, notes, objects, pod: objects[0].spec.template.spec };
}

const STOCK = `---
# Source: chart/web.yaml

apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels:
        app: web
        canary:
    spec:
      nodeSelector:
        example.com/fast:   # any value
      tolerations:
      - key: a
        value:
      terminationGracePeriodSeconds: 0X10
      containers:
      - name: main
        image: web:1 # {"$imagepolicy": "flux-system:web"}
        resources:
          limits:
            nvidia.com/gpu: 1
            cpu: 1_000.5
`;

test('every line stays as the team wrote it, and check reports the rollout that it chose', () => {
  const { yaml, objects } = place(usual, STOCK);
  const written = new Set(STOCK.split('\n'));
  expect(yaml.split('\n').filter((line) => written.has(line))).toEqual(STOCK.split('\n'));
  expect(checkManifests(objects, usual).findings.map(({ id }) => id)).toContain('stuck-rollout');
});

test('check sees the privilege that a merge brings in', () => {
  const text = STOCK.replace(
    '        resources:',
    '        securityContext: {privileged: false, <<: {privileged: true}}\n$&',
  );
  expect(checkManifests(read(text), usual).findings.map(({ id }) => id)).toContain('pod-security');
});

test('metadata that is no map is named', () => {
  const manifest = deployment(template(1), { template: { ...template(1), metadata: 'x' } });
  expect(() => place(usual, manifest)).toThrow(/^app.yaml:\d+: Deployment app: spec.template.metadata must be a map/);
});

describe('under DRA', () => {
  const sidecar = container(1, 'sidecar', { restartPolicy: 'Always' });

  test.each<[string, object[], number]>([
    ["an init container takes the main one's GPUs", [container(2, 'init')], 2],
    ['a larger init container adds only the rest', [container(3, 'init'), container(1, 'next')], 3],
    ['a sidecar has its own', [sidecar], 3],
    ['a sidecar keeps its own from a later init container', [sidecar, container(3, 'init')], 4],
    ['a sidecar takes over from an earlier one', [container(3, 'init'), sidecar], 3],
  ])('%s', (_, initContainers, gpus) => {
    const { pod, yaml } = place(dra, deployment(template(2, { initContainers })));
    expect(pod.resourceClaims).toHaveLength(gpus);
    expect(pod.initContainers.map(({ resources }) => resources.claims.length)).toEqual(
      initContainers.map(({ resources }: any) => resources.limits['nvidia.com/gpu']),
    );
    expect(place(dra, yaml).yaml).toBe(yaml);
  });

  test("a team's own claim template is named", () => {
    const resourceClaims = [{ name: 'gpu', resourceClaimTemplateName: 'mine' }];
    expect(place(dra, deployment(template(0, { resourceClaims }))).notes).toEqual([
      expect.stringMatching(/^app.yaml:1: Deployment app claims devices through 'mine', .* ask for nvidia.com\/gpu/),
    ]);
  });

  test("a new claim does not take the name of the team's", () => {
    const resourceClaims = [{ name: 'gpu-1', resourceClaimTemplateName: 'nic' }];
    const { pod } = place(dra, deployment(template(1, { resourceClaims })));
    expect(pod.resourceClaims.map(({ name }) => name)).toEqual(['gpu-1', 'gpu-2']);
  });
});

describe.each([
  ['no default', undefined, false],
  ['another pool as the default', 'other', false],
  ['the group as the default', 'any', false],
  ['queues', 'other', true],
])('a pod that was placed on a group, with %s', (_, defaultGrant, isQueued) => {
  const on = teamIn((cluster) => {
    const tenant = team(cluster);
    const pools = ['a', 'b'].map((name) => wholePool(cluster, name));
    new PoolGroup(cluster, 'any', { pools }).grant(tenant, { gpus: 4, isDefault: defaultGrant === 'any' });
    wholePool(cluster, 'other').grant(tenant, { gpus: 4, isDefault: defaultGrant === 'other' });
    if (isQueued) new GpuQueueing(cluster, 'queueing');
  });
  const { yaml } = place(on, deployment(template(1)), { pool: 'any' });

  test('stays as it is on a second pass', () => {
    expect([{}, { pool: 'any' }].map((wish) => place(on, yaml, wish).yaml)).toEqual([yaml, yaml]);
  });

  test('is refused another pool', () => {
    expect(() => place(on, yaml, { pool: 'other' })).toThrow(/placement-refused/);
  });
});
