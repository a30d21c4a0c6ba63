import { volume } from '../probes/ordinary-objects';
import { creating } from '../probes/probe';
import { defineRule } from '../rule';

export const unreservedVolumeRule = defineRule({
  id: 'unreserved-volume',
  summary: 'a retained volume that is offered to every claim of its class gets a warning',
  refuses: 'Nothing, but warns when a retained volume of a storage class is left without a `claimRef`',
  wayOut: "The volume's `claimRef`",
  checks: {
    'free-volumes': () => [
      {
        holds: 'has(object.spec.claimRef)',
        message:
          "Kubernetes offers this volume to every claim of its class, and a tenant's claim that may not have it " +
          'waits instead of getting a new one; set spec.claimRef to the namespace and name of the claim that it is for',
      },
    ],
  },
  probes: [
    {
      id: 'unreserved-volume',
      title: 'offer a retained volume to every claim',
      onlyWarns: true,
      build: ({ namespace }) => ({
        ...creating(volume({ claimRef: { namespace, name: 'any' } }), volume({})),
        as: 'platform',
      }),
    },
  ],
});
