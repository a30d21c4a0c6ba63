// The real kubectl reads what `place` is given and what it prints.
import { Dice, numberLike, randomStream } from './fixtures/random-yaml';
import { ControlPlane, sharedControlPlane } from './harness';
import { GpuQueueing } from '../../src';
import { placeManifests } from '../../src/commands/place';
import { asWritten } from '../../src/kube/files';
import { read, sharedPool, teamIn } from '../commands/check/manifests';
import { team, wholePool } from '../support/declare';

const SEED = Number(process.env.GPU_TENANCY_SEED ?? 1);

let plane: ControlPlane;
beforeAll(async () => {
  plane = await sharedControlPlane();
});

/** Taking away an annotation that no object has makes kubectl print each as it has read it. */
async function kubectlReads(text: string, keepDigits = true): Promise<any[]> {
  const { stdout, stderr } = await plane.kubectl(['annotate', '--local', '-f', '-', '-o', 'json', 'absent-'], text);
  expect(stderr).toBe('');
  const exact = keepDigits ? stdout.replace(/(?<= )-?\d{16,}(?=,?$)/gm, '{"digits": "$&"}') : stdout;
  const objects = JSON.parse(`[${exact.replace(/^}\n{/gm, '},{')}]`);
  return objects.map(({ metadata: { annotations: _, ...metadata }, ...rest }) => ({ ...rest, metadata }));
}

/** As JSON has it, where there is no -0. */
const weRead = (text: string) => JSON.parse(JSON.stringify(read(text).map(asWritten)));

const isOurs = (key: string) => /^(gpu-tenancy|kueue\.x-k8s\.io)\//.test(key);
const theirs = (map: object | null) => Object.entries(map ?? {}).filter(([key]) => !isOurs(key));

/** Leaves out what a placement may write, and nothing else. */
function withoutPlacement(object: any) {
  if (object.kind !== 'Job') return object;
  const { metadata, spec } = object.spec.template;
  const { affinity: _, nodeSelector, tolerations, containers, ...rest } = spec;
  const withoutGpus = (amounts = {}) => Object.entries(amounts).filter(([name]) => !name.startsWith('nvidia.com/'));
  return {
    ...object,
    metadata: { ...object.metadata, labels: theirs(object.metadata.labels) },
    spec: {
      ...rest,
      labels: theirs(metadata.labels),
      nodeSelector: theirs(nodeSelector),
      tolerations: (tolerations ?? []).filter(({ key }) => !isOurs(key) && key !== 'nvidia.com/gpu'),
      containers: containers.map(({ resources, ...container }) => ({
        ...container,
        resources: [withoutGpus(resources.limits), withoutGpus(resources.requests)],
      })),
    },
  };
}

const queued = teamIn((cluster) => {
  wholePool(cluster, 'pool').grant(team(cluster), { gpus: 4 });
  new GpuQueueing(cluster, 'queueing');
});
const sharing = teamIn((cluster) => sharedPool(cluster).grant(team(cluster), { shares: 8 }));

test.each([
  ['whole GPUs and a queue', queued, 'pool', '\n'],
  ['shares, from a file with CRLF', sharing, 'dev', '\r\n'],
])('kubectl sees nothing change but the placement: %s', async (_, on, pool, lineBreak) => {
  const input = randomStream(SEED, 300).replaceAll('\n', lineBreak);
  const { yaml, notes } = placeManifests(read(input), on, { pool });
  const [before, after] = [await kubectlReads(input), await kubectlReads(yaml)];

  expect(after).toHaveLength(600);
  after.forEach((object, index) => expect(withoutPlacement(object)).toEqual(withoutPlacement(before[index])));
  const pods = after.filter(({ kind }) => kind === 'Job').map(({ spec }) => spec.template.spec);
  expect(pods.map(({ nodeSelector }) => nodeSelector['gpu-tenancy/pool'])).toEqual(Array(300).fill(pool));
  expect(yaml.match(/# comment \d+/g)).toEqual(input.match(/# comment \d+/g));
  expect(notes.filter((note) => note.includes('layout'))).toEqual([]);
  expect(placeManifests(read(yaml), on, { pool }).yaml).toBe(yaml);
});

test('JSON becomes YAML that kubectl reads alike', async () => {
  const { stdout } = await plane.kubectl(
    ['annotate', '--local', '-f', '-', '-o', 'json', 'absent-'],
    randomStream(SEED, 100),
  );
  const [before, after] = [await kubectlReads(stdout), await kubectlReads(placeManifests(read(stdout), queued).yaml)];
  expect(after).toHaveLength(200);
  after.forEach((object, index) => expect(withoutPlacement(object)).toEqual(withoutPlacement(before[index])));
});

test('we read scalars, tags and merges as kubectl does', async () => {
  const dice = new Dice(SEED);
  const scalars = Array.from({ length: 5000 }, () => numberLike(dice)).filter((text) => !text.startsWith('--'));
  const head = '---\napiVersion: example.com/v1\nkind: Setting\nmetadata: { name: a }\n';
  const merges = [
    '{1: a, <<: [{1: b}, {1: c, 2: c}], <<: {2: d, 3: d}, 3: e}',
    '{"<<": {a: 1}}',
    '{a: 1, <<: {<<: {a: 2}}}',
  ];
  const text = `${randomStream(SEED, 100)}${head}data:\n${[...scalars, ...merges].map((each) => `- ${each}\n`).join('')}`;
  const theirReading = JSON.parse(JSON.stringify(await kubectlReads(text, false)));
  const withoutMetadata = ({ metadata: _, ...rest }) => rest;
  weRead(text).forEach((object, index) =>
    expect(withoutMetadata(object)).toEqual(withoutMetadata(theirReading[index])),
  );
});
