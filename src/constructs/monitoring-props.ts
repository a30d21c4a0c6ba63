import { Duration, Size } from 'cdk8s';

/** Props of `GpuMonitoring`. */
export interface GpuMonitoringProps {
  /**
   * An existing namespace for the rules and the dashboard, which Prometheus and Grafana must watch.
   * @default - the cluster's `recordNamespace`
   */
  readonly namespace?: string;
  /**
   * Whether to emit PrometheusRules and turn on the exporter's ServiceMonitor. Without them, use
   * `writePrometheusRules`.
   * @default true
   */
  readonly prometheusOperator?: boolean;
  /**
   * The labels by which your Prometheus selects rules and ServiceMonitors, such as `{ release: 'kube-prometheus-stack'
   * }`.
   * @default - none
   */
  readonly prometheusLabels?: Record<string, string>;
  /**
   * Whether to emit the Grafana dashboard.
   * @default true
   */
  readonly dashboard?: boolean;
  /**
   * The labels by which Grafana finds the dashboard's ConfigMap.
   * @default { grafana_dashboard: '1' }
   */
  readonly dashboardLabels?: Record<string, string>;
  /**
   * The address of the page with the runbooks. Each alert adds its own anchor.
   * @default - `docs/monitoring.md`, the page's path in this library's repository
   */
  readonly runbookUrl?: string;
  /**
   * The names of alerts to leave out.
   * @default - none
   */
  readonly disabledAlerts?: string[];
  /**
   * How long a reserved GPU may be idle before `GpuReservedIdle` fires.
   * @default Duration.hours(2)
   */
  readonly idleAfter?: Duration;
  /**
   * How much memory a device without a pod may hold before `GpuActiveWithoutPod` fires.
   * @default Size.mebibytes(256)
   */
  readonly residueMemory?: Size;
  /**
   * How many refusals by one policy in ten minutes fire `GpuAdmissionRefusals`.
   * @default 20
   */
  readonly refusalBurst?: number;
  /**
   * Further DCGM fields to export, each with its type: `gauge`, `counter` or `label`.
   * @default - only the exporter's usual fields and those that the alerts need
   */
  readonly extraMetrics?: Record<string, string>;
}
