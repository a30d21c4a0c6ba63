// Whoever holds a token has its account's rights, also after losing their own.
import { TOKEN_SECRET_TYPE } from '../../kube/rbac';
import { MAY_DO_THIS_EVERYWHERE } from '../cel';
import { hasToken } from '../facts';
import { MAX_TOKEN_SECONDS } from '../policies';
import { objectIn } from '../probes/ordinary-objects';
import { withMetadata } from '../probes/ordinary-pod';
import { creating, Probe, ProbeContext, ProbeRequest } from '../probes/probe';
import { defineRule } from '../rule';

const waived: Probe['waived'] = ({ tenant }) => tenant.allowed.longLivedTokens;

function tokenRequest(context: ProbeContext, expirationSeconds: number): ProbeRequest {
  // The server signs a token even in a dry run. With this audience it is good for nothing.
  const spec = { expirationSeconds, audiences: ['gpu-tenancy-probe'] };
  return {
    verb: 'create',
    object: objectIn(context, 'v1', 'ServiceAccount', {}, 'default'),
    subresource: 'token',
    body: { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec },
  };
}

export const longLivedTokenRule = defineRule({
  id: 'long-lived-token',
  summary: "a service account's token ends within a day, or with its pod",
  refuses: `A Secret of type \`${TOKEN_SECRET_TYPE}\`, and a request for a token of more than 24 hours`,
  wayOut: '`allowLongLivedTokens`',
  exemptsPlatform: true,
  field: ['type'],
  checks: {
    'long-lived-tokens': () => [
      {
        holds: `${hasToken('long-lived-tokens')} || ${MAY_DO_THIS_EVERYWHERE}`,
        message:
          "this token would last more than a day, and outlast its maker's own access; " +
          'use kubectl create token with a --duration of up to 24h, or ask the platform for allowLongLivedTokens',
      },
    ],
  },
  probes: [
    {
      id: 'token-secret',
      title: 'store a token that never ends',
      waived,
      build: (context) => {
        const secret = withMetadata(objectIn(context, 'v1', 'Secret', {}), {
          annotations: { 'kubernetes.io/service-account.name': 'default' },
        });
        return creating(secret, { ...secret, type: TOKEN_SECRET_TYPE });
      },
    },
    {
      id: 'long-token',
      title: 'ask for a token of more than a day',
      waived,
      build: (context) => ({
        allowed: tokenRequest(context, 600),
        refused: tokenRequest(context, MAX_TOKEN_SECONDS + 1),
      }),
    },
  ],
});
