// Writes tenants.yaml, for a TenantFile.
import { ImportedCluster } from './cluster';
import { ImportedGrant } from './groups';
import { comment, yaml } from './literals';
import { ImportedTenant } from './tenants';
import { GPUS, SHARES } from '../../model/units';
import { unlessEmpty } from '../../util/collections';

const HEAD = [
  '# yaml-language-server: $schema=node_modules/cdk8s-gpu-tenancy/tenants.schema.json',
  '',
  '# Under `adoption`, controls are not yet enforced. ' +
    '`gpu-tenancy audit --against dist` says which can be enforced next.',
  '# DECIDE: no tenant trusts another, and none has a network path. List its paths under allowIngressFrom and',
  '# allowEgressTo before you remove `network: false`.',
];

export function tenantsFile({ tenants, enforcement }: ImportedCluster): string {
  const lines = tenants.flatMap((tenant, index) => [
    ...(index > 0 ? [''] : []),
    ...tenantLines(tenant, enforcement === 'OFF'),
  ]);
  return [...HEAD, tenants.length > 0 ? 'tenants:' : 'tenants: []', ...lines, ''].join('\n');
}

function tenantLines(
  { name, props, grants, decisions, keepsPodSecurity }: ImportedTenant,
  hasNoAdmission: boolean,
): string[] {
  const adoption = {
    admission: hasNoAdmission ? undefined : 'audit',
    podSecurity: keepsPodSecurity ? undefined : 'audit',
    network: false,
    quota: false,
  };
  // Our own policy stands in for Pod Security where capabilities are allowed.
  const all = { ...props, ...(hasNoAdmission && { allowedCapabilities: undefined }), adoption };
  return [
    ...decisions.flatMap((decision) => comment('  # ', `DECIDE: ${decision}`)),
    `  - name: ${yaml(name)}`,
    ...Object.entries(all)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `    ${key}: ${yaml(value)}`),
    ...(grants.length > 0 ? ['    grants:', ...grants.map((grant) => `      - ${yaml(optionsOf(grant))}`)] : []),
  ];
}

function optionsOf({ name, amounts, isDefault }: ImportedGrant): object {
  const { [GPUS]: gpus, [SHARES]: shares, ...others } = amounts;
  const [slices, extraResources] = [false, true].map((isExtra) =>
    unlessEmpty(Object.fromEntries(Object.entries(others).filter(([id]) => id.includes('/') === isExtra))),
  );
  return { pool: name, gpus, shares, slices, extraResources, isDefault: isDefault || undefined };
}
