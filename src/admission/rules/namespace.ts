import { ANNOTATIONS, LABELS } from '../../model/names';
import { mayEverywhere } from '../cel';
import { patch, Probe } from '../probes/probe';
import { defineRule } from '../rule';

export const namespaceRule = defineRule({
  id: 'namespace',
  summary: 'tenants cannot change their Namespace',
  refuses: "Changes to the Namespace's labels and annotations",
  wayOut: '`namespaceLabels`',
  exemptsPlatform: true,
  checks: {
    namespaces: () => [
      {
        holds: `${mayEverywhere('patch', 'namespaces')} || ${mayEverywhere('update', 'namespaces')}`,
        message: "a Namespace's labels and annotations carry its grants; ask the platform for namespaceLabels",
      },
    ],
  },
  probes: [
    {
      id: 'leave-tenancy',
      title: 'remove the tenant label from its Namespace',
      metadata: { labels: { [LABELS.tenant]: null } },
    },
    {
      id: 'grant-itself',
      title: 'write exceptions onto its Namespace',
      metadata: { annotations: { [ANNOTATIONS.rules]: 'node-ports\nvolume=gitRepo' } },
    },
  ].map(({ id, title, metadata }): Probe => ({
    id,
    title,
    needsExtraRole: true,
    build: ({ namespace: name }) => {
      const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
      return { allowed: patch(namespace, {}), refused: patch(namespace, { metadata }) };
    },
  })),
});
