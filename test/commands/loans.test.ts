import { container, object, read, teamIn } from './check/manifests';
import { changesOf } from './plan/support';
import { Dump, GPU, pod, usageOfDump } from './usage/dumps';
import { GpuCluster, GpuLoan, GpuLoanProps, TenancyAssertions } from '../../src';
import { checkManifests } from '../../src/commands/check';
import { placeManifests, placementYaml } from '../../src/commands/place';
import { isolationOf } from '../../src/commands/report/isolation';
import { conformanceOf } from '../../src/readings/conformance';
import { synthesizedFrom } from '../../src/releases/synthesized';
import { auditDump } from '../support/audit';
import { newCluster, synth, team, wholePool } from '../support/declare';

const OPEN = { until: '2999-01-01T00:00:00Z' };
const OVER = { until: '2020-01-01T00:00:00Z' };
type Terms = Partial<GpuLoanProps> & { until: string };

/** The team holds 2 GPUs of `pool`, and borrows 3 of its neighbour's pool. */
function declare(cluster: GpuCluster, terms?: Terms) {
  const [tenant, spare] = [team(cluster), wholePool(cluster, 'spare', { gpusPerNode: 8 })];
  wholePool(cluster).grant(tenant, { gpus: 2 });
  spare.grant(team(cluster, 'neighbour'), { gpus: 1 });
  if (terms) {
    new GpuLoan(cluster, 'launch', { pool: spare, tenant, gpus: 3, reason: 'a launch', ...terms });
  }
  return cluster;
}

const job = (gpus: number) =>
  object('batch/v1', 'Job', { template: { spec: { restartPolicy: 'Never', containers: [container(gpus)] } } });

function placedAndChecked(terms: Terms, manifest: object, pool?: string) {
  const placing = teamIn((cluster) => declare(cluster, terms));
  const { yaml } = placeManifests(read(manifest), placing, { pool });
  const [placed] = read(yaml) as any[];
  const ids = checkManifests(read(yaml), placing).findings.map(({ id }) => id);
  return { yaml, placing, spec: placed.spec.template.spec, ids };
}

test('place puts a pod with GPUs on the loan that is named, and leaves it there the next time', () => {
  const { yaml, placing, spec, ids } = placedAndChecked(OPEN, job(3), 'launch');
  expect(spec).toMatchObject({
    priorityClassName: 'gpu-tenancy-loan-launch',
    nodeSelector: { 'gpu-tenancy/pool': 'spare' },
  });
  expect(ids).toEqual([]);
  expect(placeManifests(read(yaml), placing, {}).yaml).toBe(yaml);
  expect(placementYaml(placing, { pool: 'launch' }, 3)).toContain('priorityClassName: gpu-tenancy-loan-launch');
});

test('place puts nothing else on a loan', () => {
  expect(placedAndChecked(OPEN, job(2)).spec.nodeSelector).toEqual({ 'gpu-tenancy/pool': 'pool' });
  expect(placedAndChecked(OPEN, job(0), 'launch').spec.priorityClassName).toBeUndefined();
});

test('check refuses a workload on a loan that is over, and one that is larger than the loan', () => {
  expect(placedAndChecked(OVER, job(3), 'launch').ids).toEqual(['loan']);
  const wide = { ...job(2), spec: { ...job(2).spec, parallelism: 2 } };
  expect(placedAndChecked(OPEN, wide, 'launch').ids).toEqual([expect.stringContaining('quota')]);
});

test.each<[string, Terms | undefined, Terms | undefined, string[]]>([
  ['is new', undefined, OPEN, ['control-tightened', 'quota-grows', 'sharing-widened']],
  ['lasts longer', OVER, OPEN, ['quota-grows']],
  ['ends sooner', OPEN, OVER, ['quota-shrinks']],
  ['shrinks', OPEN, { ...OPEN, gpus: 1 }, ['quota-shrinks']],
  ['has another reason', OPEN, { ...OPEN, reason: 'a paper' }, ['other-change']],
  ['is removed', OPEN, undefined, ['grant-revoked']],
])('plan says what follows when a loan %s', (_, before, after, ids) => {
  const changes = changesOf((cluster, isAfter) => declare(cluster, isAfter ? after : before));
  expect(changes.map(({ id }) => id).sort()).toEqual(ids);
});

test('the report, the snapshot and the assertions count a loan', () => {
  const cluster = declare(newCluster(), OPEN);
  const { groups } = isolationOf(conformanceOf(synthesizedFrom('dist', synth(cluster))));
  expect(groups).toContainEqual(
    expect.objectContaining({ what: 'the nodes of pool spare during the loan launch', members: ['neighbour', 'team'] }),
  );
  const assertions = TenancyAssertions.fromCluster(cluster);
  expect(assertions.snapshot()).toContain(`loan launch: 3 GPUs on pool spare in namespace team until ${OPEN.until}`);
  expect(assertions.snapshot()).toContain('on spare: 1 GPU, shares nodes with outsiders');
  expect(() => assertions.neverShareNode('team', 'neighbour')).toThrow('both hold pool spare');
});

function busy(terms?: Terms) {
  const cluster = declare(newCluster(), terms);
  const spec = {
    nodeName: 'spare-1',
    priorityClassName: 'gpu-tenancy-loan-launch',
    nodeSelector: { 'gpu-tenancy/pool': 'spare' },
    tolerations: [{ key: 'gpu-tenancy/pool', value: 'spare', effect: 'NoSchedule' }],
  };
  const objects = [...new Dump(cluster).objects, pod('team', 'train', { [GPU]: '3' }, spec)];
  return { objects, against: synthesizedFrom('dist', synth(cluster)) };
}

test.each<[string, Terms | undefined, string[]]>([
  ['is open', OPEN, []],
  ['is over', OVER, ['foreign-pod', 'loan-outlasted', 'reserved-toleration']],
  ['was removed', undefined, ['foreign-pod', 'loan-outlasted', 'reserved-toleration', 'would-refuse']],
])('audit --against judges a pod whose loan %s', (_, terms, ids) => {
  const { objects, against } = busy(terms);
  const { findings } = auditDump(objects, { against });
  const ofTeam = findings.filter((found) =>
    found.objects.some(
      ({ kind, name }) => (kind === 'Pod' && name === 'train') || (kind === 'Namespace' && name === 'team'),
    ),
  );
  expect([...new Set(ofTeam.map(({ id }) => id))].sort()).toEqual(ids);
});

test('usage shows a loan while it is open, and its pods afterwards too', async () => {
  const rowOf = async (terms: Terms) => {
    const { json } = await usageOfDump(busy(terms).objects, '--format=json');
    return json.tenants.find(({ name, pool }: any) => name === 'team' && pool === 'spare');
  };
  expect(await rowOf(OPEN)).toMatchObject({ granted: 0, onLoan: 3, inUse: 3 });
  expect(await rowOf(OVER)).toMatchObject({ granted: 0, onLoan: 0, inUse: 3 });
  expect((await usageOfDump(busy(OPEN).objects)).text).toMatch(
    /GUARANTEED +ON LOAN +IN USE[^]*team +spare +GPUs +0 +0 +3 +3/,
  );
});
