import { ClaimSpec } from './shapes/nodes';

/** The device classes that a claim names, in any version of the API. */
export function classesOfClaim(claim: ClaimSpec = {}): string[] {
  return (claim.devices?.requests ?? [])
    .flatMap((request) => [request, request.exactly, ...(request.firstAvailable ?? [])])
    .flatMap((devices) => devices?.deviceClassName || []);
}
