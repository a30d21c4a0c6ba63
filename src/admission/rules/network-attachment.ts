import { MULTUS_ANNOTATIONS } from '../../model/pod-limits';
import { cel, list, lit } from '../cel';
import { hasToken } from '../facts';
import { withMetadata } from '../probes/ordinary-pod';
import { annotating, changing } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

const GKE_INTERFACES = 'networking.gke.io/interfaces';
// CEL cannot parse JSON, so only the one spelling that GKE documents is understood.
const GKE_INTERFACE_LIST = '^\\[(\\{"interfaceName":"[a-z0-9]+","network":"[-a-z0-9.]+"\\},?)*\\]$';

function checks(): Check[] {
  return [
    {
      holds: cel`
        variables.newAnnotations.all(key,
          key in ${list(MULTUS_ANNOTATIONS)}
            ? object.metadata.annotations[key].split(',').all(item, item.trim() == ''
              || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$')
                && ${hasToken('attachment', "item.trim().split('@')[0]")}))
            : key != ${lit(GKE_INTERFACES)}
              || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json,
              json.matches(${lit(GKE_INTERFACE_LIST)}) && json.findAll('"network":"[^"]+').all(item,
                item.substring(11) == 'default' || ${hasToken('attachment', 'item.substring(11)')})))`,
      message:
        'secondary networks bypass network policies; ' +
        `in ${MULTUS_ANNOTATIONS[0]} list only the tenant's allowedNetworkAttachments, as "name, name@interface"`,
    },
  ];
}

export const networkAttachmentRule = defineRule({
  id: 'network-attachment',
  summary: 'only allowed secondary networks',
  refuses: 'Secondary networks',
  wayOut: '`allowedNetworkAttachments`',
  field: ['metadata', 'annotations'],
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'secondary-network',
      title: 'attach a secondary network',
      waived: ({ tenant }) => tenant.allowed.networkAttachments.includes('storage'),
      build: changing((pod) => withMetadata(pod, { annotations: { 'k8s.v1.cni.cncf.io/networks': 'storage' } })),
    },
    {
      id: 'later-network',
      title: 'attach a secondary network to it',
      build: annotating('k8s.v1.cni.cncf.io/networks'),
    },
  ],
});
