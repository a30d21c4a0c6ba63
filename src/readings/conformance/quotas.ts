import { compareLimit } from './bodies';
import { Comparison, Context, Deviation, Expected, ForeignReading, onItsTenant } from './difference';
import { compareNamespaces, lostWithAdmission } from './namespaces';
import { Typed } from '../../kube/kinds';
import { requiredNamespace } from '../../manifests/external-namespace';
import { FACT_KEYS } from '../../model/facts';
import { indexOf } from '../../model/holdings';
import { ANNOTATIONS } from '../../model/names';
import { paired, same } from '../../util/compare';

type Quota = Typed<'ResourceQuota'>;

/** As they are written, which is how a difference quotes them. */
const statedScopes = ({ spec }: Quota) => [...(spec?.scopes ?? []), ...(spec?.scopeSelector?.matchExpressions ?? [])];

const hardOf = ({ spec }: Quota) => new Map(Object.entries(spec?.hard ?? {}));

function* compare(
  { object, tenant = '' }: Expected<'ResourceQuota'>,
  found: Quota,
  { model }: Context,
): Iterable<Deviation> {
  for (const [declared, hard, key] of paired(hardOf(object), hardOf(found))) {
    yield* compareLimit(key, declared, hard);
  }
  const scopes = statedScopes(found);
  if (!same(scopes, statedScopes(object))) {
    const effect = scopes.length === 0 ? 'stricter' : 'looser';
    yield {
      field: 'scopes',
      found: scopes,
      effect,
      problem: `counts only the pods in scope ${JSON.stringify(scopes)}`,
    };
  }
  const required = requiredNamespace(object);
  if (required) {
    yield* compareNamespaces(
      required,
      requiredNamespace(found) ?? { ...required, metadata: { name: required.metadata.name } },
      tenant,
      model,
    );
  }
}

export const quotaComparison: Comparison<'ResourceQuota'> = {
  purpose: () => ({ promise: 'quota', whenMissing: 'looser' }),
  ownKeys: (key) => FACT_KEYS.includes(key) || key === ANNOTATIONS.namespaceLabels,
  compare,
  atWorst: ({ object, tenant = '' }) => (requiredNamespace(object) ? { undoes: lostWithAdmission(tenant) } : {}),
};

/** A further quota or limit range in a tenant's namespace. Every one must be met. */
export const foreignLimit: ForeignReading<'ResourceQuota' | 'LimitRange'> = {
  promise: 'quota',
  *read({ metadata: { namespace = '' }, spec }, { model }) {
    const tenant = indexOf(model).tenantsByNamespace.get(namespace);
    if (tenant) {
      yield { field: '', found: spec, effect: 'stricter', tenants: [tenant.name], problem: 'adds limits of its own' };
    }
  },
  atWorst: onItsTenant,
};
