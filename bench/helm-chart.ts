// Charts that give the fleet the same protection, made from the library's own output so that they cannot fall behind
// it.
import { mkdirSync, writeFileSync } from 'fs';
import { join } from 'path';
import { Yaml } from 'cdk8s';

export interface Manifest {
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly labels: Record<string, string> };
}

const TENANT_POLICIES = ['pods', 'pod-updates', 'bindings', 'network-policies', 'services'].map(
  (name) => `gpu-tenancy-${name}`,
);

/**
 * Tenants are rendered from values, with one template for each kind of pool; the rest is static.
 * With `policyPerTenant`, each tenant also gets its own copy of the policies that read its grants, as a chart that
 * templates grants into CEL would.
 */
export function writeChart(
  folder: string,
  objects: readonly Manifest[],
  tenants: number,
  policyPerTenant: boolean,
): void {
  const tenantOf = ({ metadata }: Manifest): string | undefined => metadata.labels['gpu-tenancy/tenant'];
  const perTenant = (object: Manifest): boolean => policyPerTenant && TENANT_POLICIES.includes(object.metadata.name);
  const copies = objects
    .filter(perTenant)
    .map((object) => ({ ...object, metadata: { ...object.metadata, name: `${object.metadata.name}-team-0` } }));
  const templateOf = (kind: number): string =>
    Yaml.stringify(...objects.filter((object) => tenantOf(object) === `team-${kind * 10}`), ...copies)
      .replace(/team-\d+/g, '{{ .name }}')
      .replace(/pool-\d+/g, '{{ .pool }}');
  const branches = [0, 1, 2].map((kind) => `{{- if eq (int .kind) ${kind} }}\n---\n${templateOf(kind)}{{- end }}\n`);
  const values = Array.from({ length: tenants }, (_, index) => ({
    name: `team-${index}`,
    pool: `pool-${Math.floor(index / 10)}`,
    kind: Math.floor(index / 10) % 3,
  }));

  mkdirSync(join(folder, 'templates'), { recursive: true });
  writeFileSync(join(folder, 'Chart.yaml'), Yaml.stringify({ apiVersion: 'v2', name: 'fleet', version: '1.0.0' }));
  writeFileSync(join(folder, 'values.yaml'), Yaml.stringify({ tenants: values }));
  writeFileSync(
    join(folder, 'templates/shared.yaml'),
    Yaml.stringify(...objects.filter((object) => !tenantOf(object) && !perTenant(object))),
  );
  writeFileSync(
    join(folder, 'templates/tenants.yaml'),
    `{{- range .Values.tenants }}\n${branches.join('')}{{- end }}\n`,
  );
}
