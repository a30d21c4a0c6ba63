import { ANNOTATIONS } from '../../model/names';
import { cel, lit } from '../cel';
import { readAnnotation } from '../facts';
import { patch } from '../probes/probe';
import { defineRule } from '../rule';

export const namespaceDeletionRule = defineRule({
  id: 'namespace-deletion',
  summary: "deleting a tenant's Namespace, and its data with it, takes a deliberate step",
  refuses: 'Deleting a Namespace that these manifests create, by anyone',
  wayOut: `Annotating it with \`${ANNOTATIONS.delete}\` and its own name`,
  checks: {
    'namespace-deletions': () => [
      {
        // The controller that empties a namespace deletes it once more at the end.
        holds: cel`
          ${readAnnotation(ANNOTATIONS.delete, 'oldObject')} == oldObject.metadata.name
          || has(oldObject.metadata.deletionTimestamp)`,
        message:
          "deleting a tenant's Namespace deletes its data, and removing the tenant does not need that; " +
          `if the data can go, first annotate the Namespace with ${ANNOTATIONS.delete} and its name`,
        detail: cel`
          ': kubectl annotate namespace ' + oldObject.metadata.name + ${lit(` ${ANNOTATIONS.delete}=`)}
          + oldObject.metadata.name`,
      },
    ],
  },
  probes: [
    {
      id: 'delete-namespace',
      title: "delete the tenant's Namespace in one step",
      needsPlatformRole: true,
      build: ({ tenant, namespace: name }) => {
        const object = { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
        const consent = patch(object, { metadata: { annotations: { [ANNOTATIONS.delete]: name } } });
        return tenant.createNamespace
          ? { allowed: consent, refused: { verb: 'delete', object }, as: 'platform' }
          : undefined;
      },
    },
  ],
});
