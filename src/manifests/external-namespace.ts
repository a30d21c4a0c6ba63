import { KubeObject } from '../kube/object';
import { FACT_KEYS } from '../model/facts';
import { ANNOTATIONS } from '../model/names';

/** The Namespace that a tenant's quota requires, where something else creates it. Undefined for any other quota. */
export function requiredNamespace({
  metadata: { namespace = '', annotations = {} },
}: KubeObject): KubeObject | undefined {
  const listed = annotations[ANNOTATIONS.namespaceLabels];
  if (listed === undefined) {
    return undefined;
  }
  // An empty value stands for no label.
  const labels = Object.fromEntries(
    listed
      .split(',')
      .map((pair) => pair.split('='))
      .filter(([, value]) => value),
  );
  const facts = Object.fromEntries(Object.entries(annotations).filter(([key]) => FACT_KEYS.includes(key)));
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels, annotations: facts } };
}
