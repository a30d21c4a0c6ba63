// The policies of network plugins, which are noticed and not judged.
import { Snapshot } from './snapshot/snapshot';
import { ClusterView } from './view';
import { kindOf } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { Misfit, shaped } from '../../kube/shapes/shape';
import { memoize } from '../../util/collections';
import { same } from '../../util/compare';
import { deniesByDefault, DIRECTIONS } from '../network/paths';

const FOREIGN_POLICY = /^(Cilium(Clusterwide)?|Global|(Baseline)?Admin|Cluster)?NetworkPolicy$/;

const foreignPolicies = memoize((snapshot: Snapshot) =>
  snapshot.objects().filter((object) => FOREIGN_POLICY.test(object.kind) && !kindOf(object)),
);

/** A network plugin's own policies that may cover a namespace. */
export function foreignPoliciesOf({ snapshot }: ClusterView, name: string): KubeObject[] {
  return foreignPolicies(snapshot).filter(
    ({ kind, metadata }) => metadata.namespace === name || !/^(Cilium)?NetworkPolicy$/.test(kind),
  );
}

/** Whether no NetworkPolicy denies by default, but a policy of Cilium's or Calico's selects every pod and so may. */
export function mayDenyOtherwise(view: ClusterView, name: string): boolean {
  const own = view.snapshot.inNamespace('NetworkPolicy', name);
  const isClosed = DIRECTIONS.every((direction) => deniesByDefault(own, direction));
  return !isClosed && foreignPoliciesOf(view, name).some(selectsEveryPod);
}

/** In Cilium's words or in Calico's. */
function selectsEveryPod(object: KubeObject): boolean {
  const policy = shaped(object, { spec: { endpointSelector: 'any', selector: 'any' } });
  const { endpointSelector, selector } = (policy instanceof Misfit ? undefined : policy.spec) ?? {};
  return same(endpointSelector, {}) || selector === 'all()';
}
