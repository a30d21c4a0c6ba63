import { newCluster, synth, team } from '../support/declare';

function declare(...hostsByTenant: string[][]) {
  const cluster = newCluster();
  const tenants = hostsByTenant.map((allowedHosts, index) => team(cluster, `team${index}`, { allowedHosts }));
  synth(cluster);
  return tenants;
}

test.each([
  ['ads.example.com', 'ads.example.com'],
  ['ads.example.com', 'ADS.example.com.'],
  ['*.example.com', 'ads.example.com'],
  ['a.b.example.com', '*.example.com'],
  ['*.ads.example.com', '*.example.com'],
  ['*.example.com', '*.example.com'],
])('two tenants cannot have %s and %s, while one can', (first, second) => {
  expect(() => declare([first], [second])).toThrow(/allowedHosts has '.*', and tenant 'team\d' has .*name-collision/);
  expect(declare([first, second])).toHaveLength(1);
});

test.each([
  ['example.com', '*.example.com'],
  ['example.com', 'ads.example.com'],
  ['*.ads.example.com', 'bads.example.com'],
])('%s and %s do not overlap', (first, second) => {
  expect(declare([first], [second])).toHaveLength(2);
});

test.each(['*', 'a.*.com', '*example.com', 'https://example.com', 'a.com,b.com', 'a.com\nconfined'])(
  '%j is no host',
  (host) => expect(() => declare([host])).toThrow(/allowedHosts/),
);
