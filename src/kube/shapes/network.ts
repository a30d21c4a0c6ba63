import { SELECTOR } from './common';
import { Of } from './shape';

const PEER = {
  namespaceSelector: SELECTOR,
  podSelector: SELECTOR,
  ipBlock: { cidr: 'text', except: ['text'] },
} as const;
const PORT = { protocol: 'text', port: 'numberOrText', endPort: 'number' } as const;

export const NETWORK_POLICY = {
  spec: {
    podSelector: SELECTOR,
    policyTypes: ['text'],
    ingress: [{ from: [PEER], ports: [PORT] }],
    egress: [{ to: [PEER], ports: [PORT] }],
  },
} as const;

export const SERVICE = {
  spec: {
    type: 'text',
    externalName: 'text',
    externalIPs: ['text'],
    ports: ['any'],
    allocateLoadBalancerNodePorts: 'flag',
  },
} as const;

export const INGRESS = {
  spec: { defaultBackend: 'any', rules: [{ host: 'text' }], tls: [{ hosts: ['text'] }] },
} as const;

export type PolicyPeer = Of<typeof PEER>;
export type PolicyPort = Of<typeof PORT>;
