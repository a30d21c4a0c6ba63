import { GpuTenantProps, NetworkPeer, Port } from '../../../src';
import { checkManifests } from '../../../src/commands/check';
import { placeManifests } from '../../../src/commands/place';
import { team } from '../../support/declare';
import { object, read, teamIn } from '../check/manifests';

const named = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });
const OWN = { podSelector: {} };
const on = (port: number, ...from: object[]) => ({ from, ports: [{ port }] });

function place(ingress: object[], props: GpuTenantProps = {}) {
  const platform = teamIn((cluster) => {
    const tenant = team(cluster, 'team', { extraNamespaces: ['team-dev'], ...props });
    tenant.allowIngressFrom(NetworkPeer.namespace('ingress'), [Port.tcp(80)]);
  });
  const policy = object('networking.k8s.io/v1', 'NetworkPolicy', { podSelector: {}, ingress });
  const { yaml, notes } = placeManifests(read(policy), platform);
  const [placed]: any[] = read(yaml);
  expect(placeManifests(read(yaml), platform)).toEqual({ yaml, notes: [] });
  return {
    ingress: placed.spec.ingress,
    notes,
    ids: checkManifests(read(yaml), platform).findings.map(({ id }) => id),
  };
}

test('peers that are open anyway go, and a note names them', () => {
  expect(place([on(80, named('ingress'), OWN, named('team-dev'))])).toEqual({
    ingress: [on(80, OWN)],
    notes: [expect.stringContaining('no longer names ingress from namespace ingress, ingress from namespace team-dev')],
    ids: [],
  });
});

test('a rule goes with its last peer, since it would then allow everyone', () => {
  expect(place([on(80, named('ingress'))])).toMatchObject({ ingress: [], ids: [] });
});

test.each<[string, object, GpuTenantProps, string[]]>([
  ['a port that is not open', on(81, named('ingress')), {}, ['network-policy']],
  ['a rule without peers', { ports: [{ port: 80 }] }, {}, ['network-policy']],
  ['a sibling that is not open', on(80, named('team-dev')), { allowInternalTraffic: false }, ['repeated-path']],
  ['a copy that is allowed', on(80, named('ingress')), { allowRepeatedPaths: true }, []],
  ['a path that only this policy opens', on(80, named('ingress')), { adoption: { network: false } }, []],
])('%s stays', (_, rule, props, ids) => {
  expect(place([rule], props)).toEqual({ ingress: [rule], notes: [], ids });
});
