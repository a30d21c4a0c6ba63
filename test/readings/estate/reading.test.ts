import { Api, Reply } from '../../../src/kube/live/kubectl';
import { describeRef, KubeObject } from '../../../src/kube/object';
import { supplyOf, usesByNode } from '../../../src/readings/estate/holders';
import { readFiles } from '../../../src/readings/estate/read-files';
import { readLive } from '../../../src/readings/estate/read-live';
import { ClusterView } from '../../../src/readings/estate/view';
import { GPU, holder, networkPolicy, node, object, pod, quota, withMeta } from '../../commands/audit/fixtures';

const dumpOf = (objects: KubeObject[], options = {}) =>
  readFiles({ objects, skipped: [], unbuilt: [], partialLists: [], hasFolder: false }, options);

function serving(objects: KubeObject[]): Api {
  return {
    send: async ({ path }): Promise<Reply> => {
      const items = objects.filter(({ kind }) => path.includes(`/${kind.toLowerCase()}s?`));
      return { ok: true, body: JSON.stringify({ kind: 'List', items }), error: '', errorLines: [], warnings: [] };
    },
  };
}

const gpuNode = node('a', { [GPU]: 4 });
const running = [gpuNode, holder('ads', 'a'), pod('web', 'front', 'a'), quota('ads', { pods: '3' })];
const budget = (minAvailable: unknown) =>
  object('policy/v1', 'PodDisruptionBudget', 'keep', 'ads', { spec: { minAvailable } });

describe.each([
  ['a dump', async (objects: KubeObject[], options = {}) => dumpOf(objects, options)],
  [
    'a live cluster',
    (objects: KubeObject[], options = {}) =>
      readLive(serving(objects), { progress: () => {}, further: ['PodDisruptionBudget'], ...options }),
  ],
])('%s', (_, read) => {
  test('shows who holds what, and keeps no pod or node whole', async () => {
    const snapshot = await read(running);
    const view = new ClusterView(snapshot, { systemNamespaces: [] });
    const [[{ name }, uses]] = usesByNode(view);
    expect([name, uses.map((use) => [describeRef(use.object), use.resource])]).toEqual([
      'a',
      [
        ['Pod ads/on-a', GPU],
        ['Pod web/front', undefined],
      ],
    ]);
    expect(supplyOf(view).available(GPU)).toBe(4);
    expect(snapshot.objects().map(({ kind }) => kind)).toEqual(['ResourceQuota']);
  });

  test('shows a watcher every object but the finished and the malformed ones', async () => {
    const done = { ...pod('ads', 'done', 'a'), status: { phase: 'Succeeded' } };
    const seen: string[] = [];
    await read([...running, done, budget([])], { watch: ({ metadata }: KubeObject) => seen.push(metadata.name) });
    expect(seen.sort()).toEqual(['a', 'front', 'gpus', 'on-a']);
  });

  test('has a gap for a malformed object', async () => {
    expect((await read([...running, budget(1)])).gaps).toEqual([]);
    expect((await read([...running, budget([])])).gaps).toEqual([
      'PodDisruptionBudget ads/keep: spec.minAvailable must be a number or text, got a list; correct it',
    ]);
  });
});

test("another project's kind of the same name neither replaces an object nor clashes with it", () => {
  const snapshot = dumpOf([
    gpuNode,
    networkPolicy('ads'),
    object('projectcalico.org/v3', 'NetworkPolicy', 'deny', 'ads'),
  ]);
  expect(snapshot.inNamespace('NetworkPolicy', 'ads').map(({ apiVersion }) => apiVersion)).toEqual([
    'networking.k8s.io/v1',
  ]);
  expect(snapshot.gaps).toEqual([]);
});

test('copies of a node that differ are a gap, unless they are one object at two times', () => {
  const gapsOf = (...uids: string[]) =>
    dumpOf(uids.map((uid, index) => withMeta(node('a', { [GPU]: index }), { uid }))).gaps;
  expect(gapsOf('one', 'one')).toEqual([]);
  expect(gapsOf('one', 'other')).toEqual([expect.stringContaining('which copy counts of Node a')]);
});
