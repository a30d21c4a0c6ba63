import { RBAC_GROUP } from '../../kube/kinds';
import { KubeObject } from '../../kube/object';
import { LABELS } from '../../model/names';
import { mayEverywhere } from '../cel';
import { PROBE_NAME, withMetadata } from '../probes/ordinary-pod';
import { creating, ProbeCase, ProbeContext } from '../probes/probe';
import { defineRule } from '../rule';

function labellingNewNamespace({ tenant }: ProbeContext): ProbeCase {
  const object = (kind: string, fields: object): KubeObject => ({
    apiVersion: `${RBAC_GROUP}/v1`,
    kind,
    metadata: { name: PROBE_NAME },
    ...fields,
  });
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: PROBE_NAME } };
  const labels = { [LABELS.tenant]: tenant.name, [LABELS.admission]: 'off' };
  const given = [
    object('ClusterRole', { rules: [{ apiGroups: [''], resources: ['namespaces'], verbs: ['create'] }] }),
    object('ClusterRoleBinding', {
      roleRef: { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: PROBE_NAME },
      subjects: [{ apiGroup: RBAC_GROUP, kind: 'User', name: PROBE_NAME }],
    }),
  ];
  return { ...creating(namespace, withMetadata<KubeObject>(namespace, { labels }), given), as: { user: PROBE_NAME } };
}

export const tenantLabelRule = defineRule({
  id: 'tenant-label',
  summary: "only the platform makes a namespace a tenant's",
  refuses: 'The tenant label on a Namespace, from anyone who may not change every Namespace',
  wayOut: 'Declaring the namespace with `createNamespace: false`',
  checks: {
    'tenant-labels': () => [
      {
        holds: `${mayEverywhere('patch', 'namespaces')} || ${mayEverywhere('update', 'namespaces')}`,
        message:
          `the label ${LABELS.tenant} lets a namespace's pods onto the pools; ` +
          'remove it, or ask the platform to declare the namespace',
      },
    ],
  },
  probes: [
    { id: 'self-made-tenant', title: "create a namespace that looks like a tenant's", build: labellingNewNamespace },
  ],
});
