// Reads the values of cdk8s-plus as ours.
import type { k8s, NetworkPolicyPeerConfig, SubjectConfiguration } from 'cdk8s-plus-28';
import { internalOf } from './common-props';
import { checkCidr } from '../../model/cidr';
import { fail, listOf, oneOf, setOf, wholeNumber } from '../../model/input';
import { dnsLabel, labels } from '../../model/syntax';
import { PeerModel, PortModel } from '../../model/types';
import { IPolicyPeer, IPolicyPort, IRoleSubject } from '../cdk8s-plus-types';

const has = (value: unknown, member: string): boolean => typeof value === 'object' && value !== null && member in value;

export const isRoleSubject = (value: unknown): value is IRoleSubject => has(value, 'toSubjectConfiguration');

export function roleSubjects(where: string, prop: string, value: unknown): SubjectConfiguration[] {
  return listOf(where, prop, value, (_, item, subject) => {
    internalOf<IRoleSubject, 'toSubjectConfiguration'>(where, item, subject, 'toSubjectConfiguration', 'a User, Group or ServiceAccount of cdk8s-plus');
    const configuration: SubjectConfiguration = (subject as IRoleSubject).toSubjectConfiguration();
    oneOf(where, `the kind of ${item}`, configuration.kind, ['User', 'Group', 'ServiceAccount']);
    return configuration;
  });
}

export const isPolicyPort = (value: unknown): value is IPolicyPort => has(value, '_toKube');

export function policyPort(where: string, prop: string, value: IPolicyPort): PortModel {
  const { port, endPort, protocol = 'TCP' }: k8s.NetworkPolicyPort = value._toKube();
  // allTcp() starts at port 0, which the server refuses. Without a port, every port is meant.
  const first = wholeNumber(where, `${prop}.port`, port?.value || 1, 1, 65535);
  const last = port === undefined ? 65535 : endPort;
  return {
    protocol: oneOf(where, `${prop}.protocol`, protocol, ['TCP', 'UDP', 'SCTP']),
    port: first,
    endPort: last === undefined ? undefined : wholeNumber(where, `${prop}.endPort`, last, first, 65535),
  };
}

export const isPolicyPeer = (value: unknown): value is IPolicyPeer => has(value, 'toNetworkPolicyPeerConfig');

export function policyPeers(where: string, value: IPolicyPeer): PeerModel[] {
  const { ipBlock, podSelector }: NetworkPolicyPeerConfig = value.toNetworkPolicyPeerConfig();
  if (ipBlock) {
    return [{ kind: 'cidr', cidr: checkCidr(where, 'cidr', ipBlock.cidr), except: setOf(where, 'except', ipBlock.except, checkCidr) }];
  }
  const { names = [], labelSelector } = podSelector?.namespaces ?? {};
  if (!podSelector || names.length === 0 || labelSelector?.isEmpty() === false) {
    fail(where, 'invalid-value', 'the peer does not select its namespaces by name alone, so it could include other tenants; name them');
  }
  const { matchLabels, matchExpressions = [] } = podSelector.labelSelector._toKube();
  if (matchExpressions.length > 0) {
    fail(where, 'invalid-value', 'the peer selects pods by expressions, which admission cannot compare; select them by labels');
  }
  return setOf(where, 'the peer\'s namespaces', names, dnsLabel)
    .map((name) => ({ kind: 'namespace', name, podLabels: labels(where, 'the peer\'s labels', matchLabels) }));
}
