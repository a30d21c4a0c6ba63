// A rule on claims could not do this: one that names only a class gets any free volume of that class.
import { LABELS } from '../../model/names';
import { cel, labelOf } from '../cel';
import { hasToken } from '../facts';
import { chosenVolume } from '../probes/ordinary-objects';
import { withMetadata } from '../probes/ordinary-pod';
import { creating } from '../probes/probe';
import { defineRule } from '../rule';

export const foreignVolumeRule = defineRule({
  id: 'foreign-volume',
  summary: 'a claim gets only a volume that was made for it or given to it',
  refuses: "The binding of a tenant's claim to an existing volume that was not given to it",
  wayOut: `The volume's \`claimRef\`, or its label \`${LABELS.givenTo}\`; \`allowedVolumeClasses\``,
  checks: {
    volumes: () => [
      {
        variables: { givenTo: labelOf('object', LABELS.givenTo) },
        holds: cel`
          variables.givenTo != '' ? variables.givenTo == params.metadata.name
            : ${hasToken('volume-class', "string(dyn(object.spec).?storageClassName.orValue(''))")}`,
        message:
          "this volume may hold another's data, and was not given to the claim's namespace; " +
          'the platform must set its spec.claimRef to the namespace and name of the claim that it is for, ' +
          'or list its class in allowedVolumeClasses',
        detail: "' (claim ' + params.metadata.name + '/' + string(dyn(object.spec).claimRef.?name.orValue('')) + ')'",
      },
    ],
  },
  probes: [
    {
      id: 'foreign-volume',
      title: 'take a volume that waits for someone else',
      build: ({ namespace }) => {
        const taken = chosenVolume(namespace);
        return { ...creating(withMetadata(taken, { labels: { [LABELS.givenTo]: namespace } }), taken), as: 'platform' };
      },
    },
  ],
});
