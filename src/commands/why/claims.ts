// The claims of a pod, for volumes and for devices, that keep it from a node.
import { Explanation } from './answer';
import { Live, Pod, PodClaim, Volume, VolumeClaim } from './objects';
import { Reader } from './reader';
import { explainRefusal, isRefusal } from './refusal';

const SELECTED_NODE = 'volume.kubernetes.io/selected-node';

/** A claim that waits for its first consumer is not bound either, and holds nothing up. */
const BLAMES_VOLUME =
  /unbound immediate PersistentVolumeClaims|didn't find available persistent volumes|enough free storage/;

const named = <T extends Live>(objects: readonly T[], name?: string): T | undefined =>
  objects.find(({ metadata }) => metadata.name === name);

function volumeClaimNames({ metadata, spec }: Pod): string[] {
  const volumes: readonly Volume[] = spec?.volumes ?? [];
  return volumes.flatMap(({ name, persistentVolumeClaim, ephemeral }) =>
    ephemeral ? `${metadata.name}-${name}` : (persistentVolumeClaim?.claimName ?? []),
  );
}

/** Undefined for one that has not been made from its template. */
export function deviceClaimNames({ spec, status }: Pod): Array<string | undefined> {
  const claims: readonly PodClaim[] = spec?.resourceClaims ?? [];
  const madeFor = (name?: string): string | undefined =>
    status?.resourceClaimStatuses?.find((each) => each.name === name)?.resourceClaimName;
  return claims.map(({ name, resourceClaimName }) => resourceClaimName ?? madeFor(name));
}

/** What a controller said when it could not make one of the pod's claims. */
async function explainUnmade(reader: Reader, pod: Pod, missing: Explanation): Promise<Explanation> {
  const warnings = await reader.warningsOn([pod]);
  const words = warnings.find(
    ({ reason }) => reason === 'FailedResourceClaimCreation' || reason === 'FailedBinding',
  )?.message;
  const refusal = words && isRefusal(words) ? await explainRefusal(reader, pod, words) : undefined;
  return refusal ?? { ...missing, quoted: words ? { source: 'The last warning', words } : undefined };
}

export async function explainVolumes(reader: Reader, pod: Pod, verdict: string): Promise<Explanation | undefined> {
  const names = volumeClaimNames(pod);
  const claims = names.length > 0 ? await reader.own<VolumeClaim>('PersistentVolumeClaim', 'its volumes') : undefined;
  for (const name of claims ? names : []) {
    const claim = named(claims ?? [], name);
    if (!claim || claim.metadata.deletionTimestamp) {
      const message = `its PersistentVolumeClaim ${name} ${claim ? 'is being deleted' : 'does not exist'}`;
      return explainUnmade(reader, pod, { cause: 'claim', message, fix: 'create the claim, or name another' });
    }
    const isAwaited = BLAMES_VOLUME.test(verdict) || claim.metadata.annotations?.[SELECTED_NODE] !== undefined;
    if (claim.status?.phase !== 'Bound' && isAwaited) {
      const { storageClassName, resources } = claim.spec ?? {};
      const [warning] = await reader.warningsOn([claim]);
      const ofClass = storageClassName ? `the storage class ${storageClassName}` : 'no storage class';
      return {
        cause: 'claim',
        message: `its PersistentVolumeClaim ${name} is not bound`,
        facts: [`The claim asks for ${resources?.requests?.storage}, of ${ofClass}.`],
        fix: 'a volume is provided for the claim, or it is made again with a class that has a provisioner',
        quoted: warning?.message ? { source: "The claim's last warning", words: warning.message } : undefined,
      };
    }
  }
  return undefined;
}

/** Only a claim that is missing. One that finds no device is a matter of room. */
export async function explainDeviceClaims(reader: Reader, pod: Pod): Promise<Explanation | undefined> {
  const names = deviceClaimNames(pod);
  if (names.includes(undefined)) {
    const template = pod.spec?.resourceClaims?.[names.indexOf(undefined)].resourceClaimTemplateName;
    const message = `no ResourceClaim has been made from its template ${template}`;
    return explainUnmade(reader, pod, { cause: 'claim', message, fix: 'name a template that the namespace has' });
  }
  const claims = names.length > 0 ? await reader.own('ResourceClaim', 'what its claims ask for') : undefined;
  const missing = claims && names.find((name) => !named(claims, name));
  return missing
    ? {
        cause: 'claim',
        message: `its ResourceClaim ${missing} does not exist`,
        fix: 'create the claim, or name another',
      }
    : undefined;
}
