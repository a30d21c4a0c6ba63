// Stands in for a network plugin's enforcement: it turns the cluster's NetworkPolicies into nftables rules on each
// node. It knows nothing of the declaration.
import { execFileSync } from 'node:child_process';
import { BlockList } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { RealNode } from './node';
import { ControlPlane, KubeObject } from '../../cluster/harness';

type Side = 'ingress' | 'egress';

function selects({ matchLabels = {}, matchExpressions }: any, { metadata }: KubeObject): boolean {
  if (matchExpressions) throw new Error('the stand-in firewall does not read matchExpressions');
  return Object.entries(matchLabels).every(([key, value]) => metadata.labels?.[key] === value);
}

function inBlock(cidr: string, address: string): boolean {
  const [network, bits] = cidr.split('/');
  const block = new BlockList();
  block.addSubnet(network, Number(bits), network.includes(':') ? 'ipv6' : 'ipv4');
  return block.check(address);
}

/** The matches that let `pod` talk with `other`; an empty match stands for every port. */
function allowed(
  side: Side,
  pod: KubeObject,
  other: KubeObject,
  policies: KubeObject[],
  namespaces: KubeObject[],
): string[] {
  const applying = policies.filter(
    ({ metadata, spec }) =>
      metadata.namespace === pod.metadata.namespace &&
      spec.policyTypes.some((type: string) => type.toLowerCase() === side) &&
      selects(spec.podSelector, pod),
  );
  if (applying.length === 0) return [''];
  const otherNamespace = namespaces.find(({ metadata }) => metadata.name === other.metadata.namespace)!;
  const isPeer = ({ ipBlock, namespaceSelector, podSelector = {} }: any) => {
    const contains = (cidr: string) => inBlock(cidr, other.status.podIP);
    if (ipBlock) return contains(ipBlock.cidr) && !ipBlock.except?.some(contains);
    const inNamespace = namespaceSelector
      ? selects(namespaceSelector, otherNamespace)
      : other.metadata.namespace === pod.metadata.namespace;
    return inNamespace && selects(podSelector, other);
  };
  return applying
    .flatMap(({ spec }) => spec[side] ?? [])
    .filter((rule) => (rule.from ?? rule.to)?.some(isPeer) ?? true)
    .flatMap(
      ({ ports }) =>
        ports?.map(
          ({ protocol, port, endPort = port }: any) =>
            `${protocol.toLowerCase()} dport ${port === endPort ? port : `${port}-${endPort}`}`,
        ) ?? [''],
    );
}

/** A connection has to pass both chains. Those of a pod that is not known yet are dropped. */
async function ruleset(plane: ControlPlane): Promise<string> {
  const pods = (await plane.list('Pod')).filter(
    ({ status }) => status.podIP && ['Pending', 'Running'].includes(status.phase),
  );
  const [policies, namespaces] = await Promise.all([plane.list('NetworkPolicy'), plane.list('Namespace')]);
  const chain = (side: Side) => {
    const rules = pods.flatMap((from) =>
      pods.flatMap((to) => {
        const [pod, other] = side === 'egress' ? [from, to] : [to, from];
        return allowed(side, pod, other, policies, namespaces).map(
          (match) => `ip saddr ${from.status.podIP} ip daddr ${to.status.podIP} ${match} accept`,
        );
      }),
    );
    return [
      `chain ${side}-rules {`,
      'type filter hook forward priority 0; policy drop;',
      'ct state established accept',
      ...rules,
      '}',
    ].join('\n');
  };
  return `table ip policies {\n${chain('egress')}\n${chain('ingress')}\n}\n`;
}

/** Enforces network policies on these nodes while `action` runs. */
export async function withFirewall<T>(plane: ControlPlane, nodes: RealNode[], action: () => Promise<T>): Promise<T> {
  let loaded = '';
  const load = (rules: string) => {
    if (rules === loaded) return;
    loaded = rules;
    for (const { network } of nodes) {
      execFileSync('nsenter', [`--net=/run/netns/${network}`, 'nft', '--file', '-'], {
        input: `flush ruleset\n${rules}`,
      });
    }
  };
  let running = true;
  const follow = async () => {
    for (; running; await sleep(300)) load(await ruleset(plane));
    load('');
  };
  const following = follow();
  try {
    return (await Promise.all([action().finally(() => (running = false)), following]))[0];
  } finally {
    await following;
  }
}
