import { compareLimit } from './bodies';
import { Comparison, Context, Deviation } from './difference';
import { compareNamespaces } from './namespaces';
import { Rendered } from '../../manifests/render';
import { FACT_KEYS } from '../../model/facts';
import { indexOf } from '../../model/holdings';
import { KubeObject } from '../../model/kube-object';
import { ANNOTATIONS } from '../../model/names';
import { same } from '../compare';
import { requiredNamespace } from '../external-namespace';
import { at, mapAt } from '../fields';
import { scopesOf } from '../resource-quotas';

function* compare({ object, tenant = '' }: Rendered, found: KubeObject, { model }: Context): Iterable<Deviation> {
  const [declared, hard] = [mapAt(object, 'spec', 'hard'), mapAt(found, 'spec', 'hard')];
  for (const key of Object.keys({ ...declared, ...hard })) {
    yield* compareLimit(key, at(declared, key), at(hard, key));
  }
  const scopes = scopesOf(found);
  if (!same(scopes, scopesOf(object))) {
    const effect = scopes.length === 0 ? 'stricter' : 'looser';
    yield { field: 'scopes', found: scopes, effect, problem: `counts only the pods in scope ${JSON.stringify(scopes)}` };
  }
  const required = requiredNamespace(object);
  if (required) {
    yield* compareNamespaces(required, requiredNamespace(found) ?? { ...required, metadata: { name: required.metadata.name } }, tenant, model);
  }
}

export const quotaComparison: Comparison = {
  purpose: () => ({ promise: 'quota', whenMissing: 'looser' }),
  ownKeys: (key) => FACT_KEYS.includes(key) || key === ANNOTATIONS.namespaceLabels,
  compare,
};

/** A further quota or limit range in a tenant's namespace. Every one must be met. */
export function* foreignLimit({ metadata: { namespace = '' }, spec }: KubeObject, { model }: Context): Iterable<Deviation> {
  const tenant = indexOf(model).tenantsByNamespace.get(namespace);
  if (tenant) {
    yield { field: '', found: spec, effect: 'stricter', promise: 'quota', tenants: [tenant.name], problem: 'adds limits of its own' };
  }
}
