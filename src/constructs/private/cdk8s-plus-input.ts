// Reads the values of cdk8s-plus as ours.
import type { k8s, NetworkPolicyPeerConfig, SubjectConfiguration } from 'cdk8s-plus-28';
import { has, internalOf } from './common-props';
import { checked, fail, Given, oneOf, optional, setOf, wholeNumber } from '../../model/input';
import { cidrRange, dnsLabel, labels } from '../../model/syntax';
import { PeerModel, PortModel } from '../../model/types';
import { IPolicyPeer, IPolicyPort, IRoleSubject } from '../cdk8s-plus-types';

export const isRoleSubject = (value: unknown): value is IRoleSubject => has(value, 'toSubjectConfiguration');

export function subjectConfiguration(given: Given): SubjectConfiguration {
  internalOf('toSubjectConfiguration', 'a User, Group or ServiceAccount of cdk8s-plus')(given);
  const configuration: SubjectConfiguration = (given.value as IRoleSubject).toSubjectConfiguration();
  oneOf(['User', 'Group', 'ServiceAccount'])(given.as(configuration.kind, `the kind of ${given.name}`));
  return configuration;
}

export const isPolicyPort = (value: unknown): value is IPolicyPort => has(value, '_toKube');

export function policyPort(given: Given, value: IPolicyPort): PortModel {
  const { port, endPort, protocol = 'TCP' }: k8s.NetworkPolicyPort = value._toKube();
  // allTcp() starts at port 0, which the server refuses. Without a port, every port is meant.
  const first = wholeNumber(1, 65535)(given.prop('port').as(port?.value || 1));
  const last = port === undefined ? 65535 : endPort;
  return {
    protocol: oneOf(['TCP', 'UDP', 'SCTP'])(given.prop('protocol').as(protocol)),
    port: first,
    endPort: optional(wholeNumber(first, 65535))(given.prop('endPort').as(last)),
  };
}

export const isPolicyPeer = (value: unknown): value is IPolicyPeer => has(value, 'toNetworkPolicyPeerConfig');

export function policyPeers(where: string, value: IPolicyPeer): PeerModel[] {
  const { ipBlock, podSelector }: NetworkPolicyPeerConfig = value.toNetworkPolicyPeerConfig();
  if (ipBlock) {
    return [
      {
        kind: 'cidr',
        cidr: checked(where, 'cidr', ipBlock.cidr, cidrRange),
        except: checked(where, 'except', ipBlock.except, setOf(cidrRange)),
      },
    ];
  }
  const { names = [], labelSelector } = podSelector?.namespaces ?? {};
  if (!podSelector || names.length === 0 || labelSelector?.isEmpty() === false) {
    fail(
      where,
      'invalid-value',
      'the peer does not select its namespaces by name alone, so it could include other tenants; name them',
    );
  }
  const { matchLabels, matchExpressions = [] } = podSelector.labelSelector._toKube();
  if (matchExpressions.length > 0) {
    fail(
      where,
      'invalid-value',
      'the peer selects pods by expressions, which admission cannot compare; select them by labels',
    );
  }
  const namespaces = checked(where, "the peer's namespaces", names, setOf(dnsLabel));
  const podLabels = checked(where, "the peer's labels", matchLabels, labels);
  return namespaces.map((name) => ({ kind: 'namespace', name, podLabels }));
}
