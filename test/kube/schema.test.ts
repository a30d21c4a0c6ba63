import { schemaFlaws } from '../../src/kube/schema';
import { schemaFor } from '../../src/kube/schema/schema';
import { UnknownNames } from '../../src/kube/schema/unknown-names';

const job = (pod = {}, container = {}, spec = {}, type = {}): any => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'a' },
  spec: { template: { spec: { containers: [{ name: 'a', image: 'a', ...container }], ...pod } }, ...spec },
  ...type,
});
const SELECTOR = { nodeSelector: { a: 'b' } };

describe.each(['1.28', '1.34', '1.40'])('on Kubernetes %s', (version) => {
  test.each<[string, object, string]>([
    ['a misspelt field', job({}, { resources: { limit: {} } }), 'did you mean limits?'],
    ['a field that is too high', job({}, {}, SELECTOR), 'move it to spec.template.spec'],
    ['a field that is too low', job({ backoffLimit: 1 }), 'move it to spec'],
    ['a misspelt word', job({ restartPolicy: 'never' }), 'did you mean Never?'],
    ['a number for text', job({}, { command: ['sleep', 5] }), 'put it in quotes'],
    ['a missing field', job({}, { ports: [{ name: 'a' }] }), 'add it'],
    ['a misspelt kind', job({}, {}, {}, { kind: 'Jobs' }), 'did you mean Job?'],
    ['a version that is gone', job({}, {}, {}, { apiVersion: 'batch/v1beta1' }), 'use the apiVersion batch/v1'],
    ['a group that is gone', job({}, {}, {}, { apiVersion: 'extensions/v1beta1' }), 'use the apiVersion batch/v1'],
  ])('%s is a mistake', (_, object: any, fix) => {
    expect(schemaFlaws(object, version).map((flaw) => [flaw.fix, flaw.doubt])).toEqual([[fix, undefined]]);
  });

  test('a sound object and a custom resource have no flaw', () => {
    const route = { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'HTTPRoute', metadata: { name: 'a' }, any: 1 };
    expect([job(SELECTOR), route].flatMap((object) => schemaFlaws(object, version))).toEqual([]);
  });
});

test.each<[string, object, string]>([
  ['a field', job({ workloadRef: { name: 'a' } }), 'newer'],
  ['a word', job({ tolerations: [{ operator: 'Gt' }] }), 'newer'],
  ["a pod's field in a container", job({}, SELECTOR), 'unsure'],
  ['a kind', job({}, {}, {}, { kind: 'Pipeline' }), 'unsure'],
  ['a later version', job({}, {}, {}, { apiVersion: 'batch/v2alpha1' }), 'unsure'],
])('%s that the schema lacks is in doubt only on a newer cluster', (_, object: any, doubt) => {
  const doubts = (version: string) => schemaFlaws(object, version).map((flaw) => flaw.doubt);
  expect([doubts('1.34'), doubts('1.35')]).toEqual([[undefined], [doubt]]);
});

test('a field that came after the declared version names its release', () => {
  expect(schemaFlaws(job({ resources: {} }), '1.31')[0].problem).toBe(
    'spec.template.spec.resources came with Kubernetes 1.32, and the cluster is declared as 1.31',
  );
  expect(schemaFlaws(job({ resources: {} }), '1.32')).toEqual([]);
});

test("no field that 1.34 has added since 1.30 would have been taken for a mistake by 1.30's schema", () => {
  const [old, current] = [schemaFor('1.30'), schemaFor('1.34')];
  const names = new UnknownNames('1.99', { ...old, version: '1.98' });
  const judged: Array<[string, string | undefined]> = [];
  const walk = (struct: string, parent?: any) => {
    const [place, known] = [{ struct, path: [], parent }, old.structs.get(struct)?.fields];
    for (const [name, type] of Object.entries((known && current.structs.get(struct)?.fields) ?? {})) {
      if (name in known!) walk(String(type), place);
      else judged.push([`${struct}.${name}`, names.field(place, name).doubt]);
    }
  };
  old.kinds.forEach((struct) => walk(struct));
  expect(new Map(judged).size).toBeGreaterThan(10);
  expect(judged.filter(([, doubt]) => !doubt)).toEqual([]);
});

test("a Secret's value is not shown", () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a' },
    data: { a: 'hunter2' },
    stringData: { b: 1234 },
  };
  expect(schemaFlaws(secret, '1.34').map(({ problem }) => problem)).toEqual([
    'data.a must be base64',
    'stringData.b must be text',
  ]);
});
