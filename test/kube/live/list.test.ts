import { Api, Reply } from '../../../src/kube/live/kubectl';
import { listAll } from '../../../src/kube/live/list';
import { mapLimited } from '../../../src/util/concurrency';

const answering = (...replies: Array<Partial<Reply>>): Api & { send: jest.Mock } => ({
  send: jest.fn(async () => ({ ok: false, body: '', error: 'why', errorLines: [], warnings: [], ...replies.shift() })),
});
const page = (names: string[], token?: string) => ({
  ok: true,
  body: JSON.stringify({
    kind: 'AnyList',
    metadata: { continue: token },
    items: names.map((name) => ({ metadata: { name } })),
  }),
});

test('an empty page with a token does not end a list', async () => {
  const api = answering(page(['a'], 'x+/='), page([], 'y'), page(['b']));
  expect(await listAll(api, 'Node')).toMatchObject([
    { kind: 'Node', metadata: { name: 'a' } },
    { metadata: { name: 'b' } },
  ]);
  expect(api.send.mock.calls[1][0].path).toBe('/api/v1/nodes?limit=2000&continue=x%2B%2F%3D');
});

test.each([
  [
    'a token that always expires',
    Array(4)
      .fill([page(['a'], 'x'), { reason: 'Expired' }])
      .flat(),
    'cannot list nodes in the whole cluster: why',
  ],
  [
    'a server that stays busy',
    [...Array(4).fill({ reason: 'ServiceUnavailable' }), page(['a'])],
    'cannot list nodes in the whole cluster: why',
  ],
  ['a token that comes again', [page(['a'], 'x'), page(['a'], 'x')], 'the same page came twice'],
  ['a login page', [{ ok: true, body: '<html>' }], 'not a Kubernetes list'],
  ['JSON that is no list', [{ ok: true, body: '{}' }], 'not a Kubernetes list'],
  ['a built-in kind that is not found', [{ reason: 'NotFound' }], 'cannot list nodes'],
])('%s is an error, not a short list', async (_, replies, message) => {
  await expect(listAll(answering(...replies), 'Node', { retryMs: 0 })).rejects.toThrow(message);
});

test('a busy server is asked for the same page again, and an expired list starts again', async () => {
  const api = answering(
    page(['a'], 'x'),
    { reason: 'ServiceUnavailable' },
    { reason: 'Expired' },
    page(['a'], 'y'),
    page(['b']),
  );
  expect((await listAll(api, 'Node', { retryMs: 0 })).map(({ metadata }) => metadata.name)).toEqual(['a', 'b']);
  expect(api.send.mock.calls.map(([{ path }]) => path.split('continue=')[1])).toEqual([
    undefined,
    'x',
    'x',
    undefined,
    'y',
  ]);
});

test('an older version is read where the newest is not served', async () => {
  expect(await listAll(answering({ reason: 'NotFound' }, page(['a'])), 'ResourceSlice')).toMatchObject([
    { apiVersion: 'resource.k8s.io/v1beta2' },
  ]);
});

test('limited work keeps its order and its limit', async () => {
  let [running, most] = [0, 0];
  const doubled = await mapLimited([1, 2, 3, 4, 5], 2, async (item) => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    return item * 2;
  });
  expect([doubled, most]).toEqual([[2, 4, 6, 8, 10], 2]);
});
