import { anyOf, lookUp, SERIES } from './promql';
import { ClusterModel, MonitoringModel } from '../../model/types';

/**
 * What `docgen` writes under the alert's heading in docs/monitoring.md, in Markdown. It is not part of the manifests.
 */
interface Runbook {
  readonly meaning: string;
  readonly steps: readonly string[];
  /** Where the alert does not work, or can mislead. */
  readonly limits?: string;
}

export const NOT_IN_SANDBOXES = 'Sandboxed pools have no exporter, so they are not covered.';

export interface Alert {
  /** Users route and silence by it, and it is the heading of its runbook. */
  readonly name: string;
  readonly severity: 'critical' | 'warning' | 'info';
  /** A Prometheus template. */
  readonly summary: string;
  readonly runbook: Runbook;
  /** Whether it could ever fire in this cluster. */
  readonly applies: (model: ClusterModel) => boolean;
  readonly expr: (model: ClusterModel, monitoring: MonitoringModel) => string;
  /** How long the fault must last. */
  readonly minutes: number | ((monitoring: MonitoringModel) => number);
}

/** Below this share of the time, a device is idle. */
export const BUSY_RATIO = 0.05;

export const DEVICE_IN_WORDS =
  'GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }}';

/** Adds the tenant of a pool that came with one. */
export const withOwner = (vector: string): string => lookUp(vector, 'pool', 'tenant', SERIES.pool);

/** A matcher. System namespaces may use any GPU. */
export const notSystem = ({ settings }: ClusterModel): string => `namespace!~${anyOf(settings.systemNamespaces)}`;
