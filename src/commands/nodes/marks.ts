import { Labels } from '../../kube/object';
import { checked } from '../../model/input';
import { nodeLabels, nodeTaints } from '../../model/membership';
import { dnsLabel, keyInDomains, labels, taint } from '../../model/syntax';
import { ClusterSettings, PoolModel, Taint } from '../../model/types';

/** A pool, with the labels and taints that one provisioner is to give its nodes. */
export interface Marked {
  readonly settings: ClusterSettings;
  readonly pool: PoolModel;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
}

/** One pool's part of the output. */
export interface Section {
  /** Printed as comments above the body. */
  readonly notes?: readonly string[];
  readonly body: string;
}

export interface Provisioner {
  /** Printed once, above the first pool. */
  readonly header: string;
  readonly canSetLabel: (key: string) => boolean;
  /**
   * Why it would refuse or lose some of these taints. They stay in the output, since one may be what protects the pool.
   */
  readonly taintProblems?: (taints: readonly Taint[]) => string[];
  /** Whether its output tells an external stack how to divide the GPUs. */
  readonly dividesGpus?: boolean;
  readonly section: (marked: Marked) => Section;
}

/**
 * Records come from files, and users run what is printed. Names are checked again, so that none is read as an option, a
 * list or a removal.
 */
export function checkedMarks(settings: ClusterSettings, pool: PoolModel): Marked {
  const where = `the record of pool '${checked("a pool's record", 'its name', pool.name, dnsLabel)}'`;
  return {
    settings,
    pool,
    labels: checked(where, 'labels', nodeLabels(settings, pool), labels),
    taints: nodeTaints(settings, pool).map((one) => checked(where, 'taint', one, taint)),
  };
}

const KUBELET_OWN_LABELS = [
  'kubernetes.io/hostname',
  'kubernetes.io/os',
  'kubernetes.io/arch',
  'topology.kubernetes.io/region',
  'topology.kubernetes.io/zone',
];

/** A kubelet that is given any other label under kubernetes.io or k8s.io does not start. */
export function kubeletCanSet(key: string): boolean {
  return (
    !keyInDomains(key, 'kubernetes.io', 'k8s.io') ||
    keyInDomains(key, 'node.kubernetes.io', 'kubelet.kubernetes.io') ||
    KUBELET_OWN_LABELS.includes(key)
  );
}

export const taintSpecs = (taints: readonly Taint[]): string[] =>
  taints.map(({ key, value, effect }) => `${key}=${value}:${effect}`);

/** One word for a POSIX shell. */
export function quote(word: string): string {
  return /^[\w./:=,-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
}
