// Probes show what admission would refuse now. The pods that it let through earlier have to be looked at.
import { Kubectl } from '../../kube/live/kubectl';
import { ListError, listPages, UNFINISHED } from '../../kube/live/list';
import { holdersOf, isConfined } from '../../model/holdings';
import { ClusterModel, TenantModel } from '../../model/types';
import { describeStray, Stray, straysIn } from '../../readings/estate/declared/strays';
import { Snapshot } from '../../readings/estate/snapshot/snapshot';
import { ClusterView } from '../../readings/estate/view';
import { ProbeResult, Verdict } from '../../readings/proof/results';
import { groupBy, listSome } from '../../util/collections';

const ABOUT = { probe: 'read-pods', title: 'compare where pods are with the grants', rule: 'stray-pods' } as const;

/** @param subjects tenants, and undefined for the cluster */
export async function strayPods(
  kubectl: Kubectl,
  model: ClusterModel,
  subjects: ReadonlyArray<TenantModel | undefined>,
): Promise<ProbeResult[]> {
  let view: ClusterView;
  try {
    view = await readPods(kubectl, model);
  } catch (error) {
    if (!(error instanceof ListError)) {
      throw error;
    }
    return subjects.map((tenant) => ({ ...ABOUT, tenant: tenant?.name, status: 'unknown', detail: error.message }));
  }
  const charges = [...straysIn(view, model)].flatMap((stray) =>
    concernedBy(view, model, stray).map((tenant) => ({ stray, tenant })),
  );
  const bySubject = groupBy(charges, ({ tenant }) => tenant?.name ?? '');
  return subjects.map((tenant) => {
    const strays = (bySubject.get(tenant?.name ?? '') ?? []).map(({ stray }) => stray);
    const mode = tenant ? tenant.enforcement.admission : model.settings.enforcement;
    return { ...ABOUT, tenant: tenant?.name, ...verdictOn(strays, mode === 'DENY') };
  });
}

async function readPods(kubectl: Kubectl, model: ClusterModel): Promise<ClusterView> {
  const snapshot = new Snapshot();
  for (const kind of ['Namespace', 'Node', 'Pod'] as const) {
    for await (const page of listPages(kubectl, kind, kind === 'Pod' ? { fieldSelector: UNFINISHED } : {})) {
      page.forEach((object) => snapshot.add(object));
    }
  }
  return new ClusterView(snapshot, { records: model, systemNamespaces: [] });
}

/**
 * The pod's own tenant, or else the cluster, and those who were promised the pool's nodes. The owners of other
 * namespaces are trusted, so their pods without a GPU concern only the latter.
 */
function concernedBy(view: ClusterView, model: ClusterModel, { pod, pool }: Stray): Array<TenantModel | undefined> {
  const confined = (pool ? holdersOf(model, pool) : []).map(({ tenant }) => tenant).filter(isConfined);
  const isBound = view.isMarkedAsTenant(pod.namespace) || view.gpusOf(pod).length > 0;
  return [...(isBound ? [view.tenantOf(pod.namespace)] : []), ...confined];
}

function verdictOn(strays: readonly Stray[], isEnforced: boolean): Verdict {
  if (strays.length === 0) {
    return { status: 'pass' };
  }
  const sentences = strays.map((stray) => `pod ${stray.pod.namespace}/${stray.pod.name} ${describeStray(stray)}`);
  return { status: isEnforced ? 'fail' : 'staged', detail: listSome(sentences, 4) };
}
