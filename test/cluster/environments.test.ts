import { runOn } from './commands';
import { ControlPlane, Identity, KubeObject, pod, ref, sharedControlPlane } from './harness';
import { deploy, outcome } from './support';
import { NamespaceOptions, NetworkPeer } from '../../src';
import { adminOf, newCluster, synth, team, wholePool } from '../support/declare';

const API_SERVER = '10.0.0.1/32';
const DEVELOPER = adminOf('search');
const ON_CALL = adminOf('oncall');
const PIPELINE = { user: 'system:serviceaccount:ci:deployer', groups: ['system:authenticated'] };
const PROD = {
  adminGroups: ['oncall'],
  memberServiceAccounts: [{ name: 'deployer', namespace: 'ci' }],
  viewerGroups: ['search'],
  quota: { cpu: 8 },
  isolated: true,
};

function declare(prod: NamespaceOptions, hasHub: boolean) {
  const cluster = newCluster({ kubernetesVersion: plane.version });
  const tenant = team(cluster, 'search', { quota: { cpu: 2 }, allowRepeatedPaths: true });
  tenant.addNamespace('search-stage');
  tenant.addNamespace('search-prod', prod);
  wholePool(cluster).grant(tenant, { gpus: 3, split: { 'search': { gpus: 1 }, 'search-prod': { gpus: 2 } } });
  if (hasHub) {
    const hub = { namespace: 'search', podLabels: { component: 'hub' } };
    tenant.allowEgressTo(NetworkPeer.apiServer([API_SERVER]), undefined, hub);
  }
  return cluster;
}

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
  await deploy(plane, declare(PROD, true));
});

const tried = async (object: KubeObject, as: Identity) => outcome(await plane.try.create(object, { as, dryRun: true }));
const mayWrite = async (as: Identity, namespace: string) =>
  (await tried(ref('ConfigMap', 'notes', namespace), as)) === 'allowed';
const writers = (namespace: string) => Promise.all([DEVELOPER, ON_CALL, PIPELINE].map((as) => mayWrite(as, namespace)));
const withCores = (namespace: string, cpu: number) => pod(namespace, 'cores', { limits: { cpu: String(cpu) } });
const policy = (namespace: string, spec: object) => ({
  ...ref('NetworkPolicy', 'own', namespace),
  spec: { podSelector: {}, ...spec },
});
const named = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });
const liveRules = async (namespace: string) =>
  JSON.stringify((await plane.list('NetworkPolicy', { namespace })).map(({ spec }) => spec));

test('each environment has its own people, and a service account can be a member', async () => {
  expect(await writers('search')).toEqual([true, false, false]);
  expect(await writers('search-stage')).toEqual([true, false, false]);
  expect(await writers('search-prod')).toEqual([false, true, true]);
  const reads = async (kind: string) => (await plane.try.list(kind, { as: DEVELOPER, namespace: 'search-prod' })).ok;
  expect([await reads('Pod'), await reads('Secret')]).toEqual([true, false]);
});

test('each environment has its own caps', async () => {
  expect(await tried(withCores('search', 2), DEVELOPER)).toBe('allowed');
  expect(await tried(withCores('search', 4), DEVELOPER)).toBe('quota');
  expect(await tried(withCores('search-prod', 4), ON_CALL)).toBe('allowed');
  expect(await tried(withCores('search-prod', 9), ON_CALL)).toBe('quota');
});

test('no policy of the tenant joins an isolated namespace to its siblings, even where it may repeat paths', async () => {
  const from = (name: string) => ({ ingress: [{ from: [named(name)] }] });
  expect(await tried(policy('search-stage', from('search')), DEVELOPER)).toBe('allowed');
  expect(await tried(policy('search-prod', from('search')), ON_CALL)).toBe('network-policy');
  expect(await tried(policy('search', { egress: [{ to: [named('search-prod')] }] }), DEVELOPER)).toBe('network-policy');
});

test('the hub’s path can be neither copied nor widened to other pods', async () => {
  const egress = [{ to: [{ ipBlock: { cidr: API_SERVER } }], ports: [{ port: 443 }] }];
  expect(await tried(policy('search', { egress }), DEVELOPER)).toBe('network-policy');
  const widen = (as?: Identity) =>
    plane.try.patch(
      ref('NetworkPolicy', 'search.allow-pods-1', 'search'),
      { spec: { podSelector: { matchLabels: null } } },
      { as, dryRun: true },
    );
  // Two policies refuse it, and the server names either.
  expect(outcome(await widen(DEVELOPER))).toMatch(/^(managed-object|network-policy)$/);
  expect(outcome(await widen())).toBe('allowed');
});

test('verify probes each namespace as its own admins', async () => {
  const { results } = await runOn(plane, 'verify', '--tenant', 'search');
  const probes = results.flatMap((result: any) => result.probes);
  const senders = (namespace: string) =>
    new Set(probes.filter((probe: any) => probe.namespace === namespace && probe.as).map((probe: any) => probe.as));
  expect([senders('search'), senders('search-prod')]).toEqual([new Set(['group search']), new Set(['group oncall'])]);
  expect(probes.filter(({ status }: any) => ['fail', 'unknown'].includes(status))).toEqual([]);
});

test('an apply that prunes nothing takes away the people and the path, and gives them back, beside a running pod', async () => {
  await plane.create(withCores('search-prod', 4), { as: ON_CALL });
  expect(await liveRules('search')).toContain(API_SERVER);
  expect(await liveRules('search-stage')).not.toContain(API_SERVER);

  await plane.install(synth(declare({}, false)));
  expect(await writers('search-prod')).toEqual([true, false, false]);
  expect(await liveRules('search')).not.toContain(API_SERVER);
  expect(await liveRules('search')).toContain('search-prod');
  expect(
    await tried({ ...withCores('search-prod', 1), metadata: { name: 'x', namespace: 'search-prod' } }, DEVELOPER),
  ).toBe('quota');

  await plane.install(synth(declare(PROD, false)));
  expect(await writers('search-prod')).toEqual([false, true, true]);
  expect(await liveRules('search')).not.toContain('search-prod');
  expect(await plane.list('Pod', { namespace: 'search-prod' })).toHaveLength(1);
});
