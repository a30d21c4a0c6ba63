// Host names as tenants are given them: one name, or with `*.` in front every name under it.
import { Given, passes, text } from './input';
import { dnsSubdomain } from './syntax';
import type { Typed } from '../kube/kinds';
import { groupBy } from '../util/collections';

/** Annotations that list further names, separated by commas, for ingress-nginx to serve or ExternalDNS to publish. */
export const HOST_ANNOTATIONS = [
  'nginx.ingress.kubernetes.io/server-alias',
  'external-dns.alpha.kubernetes.io/hostname',
  'external-dns.alpha.kubernetes.io/internal-hostname',
];

/** What follows the namespace in a Service's name. Any other ending could be a domain that a tenant controls. */
export const SERVICE_DOMAIN = '.svc.cluster.local';

/** DNS takes no notice of case, or of a final dot. */
const plainHost = (name: string): string => name.trim().toLowerCase().replace(/\.$/, '');

export function hostPattern(given: Given): string {
  const pattern = plainHost(text(given));
  return passes(pattern.replace(/^\*\./, ''), dnsSubdomain)
    ? pattern
    : given.reject('invalid-name', 'use a host name such as app.example.com, or *.example.com for all under one');
}

/** Every pattern that takes in all of this one: itself, and the wildcard of each domain above it. */
export function patternsCovering(pattern: string): string[] {
  const labels = pattern.split('.');
  const wildcards = labels.slice(1).map((_, index) => ['*', ...labels.slice(index + 1)].join('.'));
  return [...new Set([pattern, ...wildcards])];
}

/** Each claim that lies within another owner's, with that one. Of two equal hosts, the later comes first. */
export function overlapping<Claim extends { readonly owner: object; readonly host: string }>(
  claims: readonly Claim[],
): Array<[inner: Claim, outer: Claim]> {
  const byHost = groupBy(claims, ({ host }) => host);
  return claims.flatMap((claim): Array<[Claim, Claim]> => {
    const covering = patternsCovering(claim.host).flatMap((pattern) => byHost.get(pattern)?.[0] ?? []);
    return covering.filter(({ owner }) => owner !== claim.owner).map((rival) => [claim, rival]);
  });
}

const declarable = (names: readonly string[]): string[] =>
  names.map(plainHost).filter((name) => passes(name, hostPattern));

export function annotatedHosts({ metadata }: Typed<'Ingress' | 'Service'>): string[] {
  return declarable(HOST_ANNOTATIONS.flatMap((key) => metadata.annotations?.[key]?.split(',') ?? []));
}

export function ingressHosts(ingress: Typed<'Ingress'>): string[] {
  const { rules = [], tls = [] } = ingress.spec ?? {};
  const stated = [...rules.map(({ host = '' }) => host), ...tls.flatMap(({ hosts = [] }) => hosts)];
  return [...declarable(stated), ...annotatedHosts(ingress)];
}

export function takesAnyHost({ spec }: Typed<'Ingress'>): boolean {
  return spec?.defaultBackend !== undefined || (spec?.rules ?? []).some(({ host }) => !host);
}

/** What an ExternalName Service forwards to, unless that is a Service beside it. */
export function foreignTargets({ metadata, spec }: Typed<'Service'>): string[] {
  const targets = spec?.type === 'ExternalName' ? declarable([spec.externalName ?? '']) : [];
  return targets.filter((name) => !name.endsWith(`.${metadata.namespace}${SERVICE_DOMAIN}`));
}
