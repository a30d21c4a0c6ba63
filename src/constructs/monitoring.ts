import { ApiObject, Duration, Size } from 'cdk8s';
import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { pathOf } from './private/common-props';
import { Declaration } from './private/declaration';
import { monitoringErrors, monitoringInput } from './private/monitoring-input';
import { oversized } from './private/output-checks';
import { writeYaml } from './private/write-yaml';
import { alertsManifest, dashboardManifest, declarationPartManifest, metricsManifest, ruleGroups } from '../manifests/monitoring';
import { partCount, poolFacts, tenantFacts } from '../manifests/monitoring/facts';
import { exporterEnv, exporterMetrics, exporterScrapeConfig, exporterValues, kubeStateMetricsValues } from '../manifests/monitoring/sources';
import { memoize } from '../model/collections';
import { fail } from '../model/input';
import { ClusterModel, Labels, MonitoringModel } from '../model/types';

/** Props of `GpuMonitoring`. */
export interface GpuMonitoringProps {
  /**
   * An existing namespace for the rules and the dashboard, which Prometheus and Grafana must watch.
   * @default - the cluster's `recordNamespace`
   */
  readonly namespace?: string;
  /**
   * Whether to emit PrometheusRules and turn on the exporter's ServiceMonitor. Without them, use `writePrometheusRules`.
   * @default true
   */
  readonly prometheusOperator?: boolean;
  /**
   * The labels by which your Prometheus selects rules and ServiceMonitors, such as `{ release: 'kube-prometheus-stack' }`.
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

/**
 * Alerts on what the declaration says should never be seen on the GPUs, with health and capacity alerts,
 * use per tenant and a dashboard. It covers pools, tenants and grants declared before or after it.
 */
export class GpuMonitoring extends Construct {
  /** The DCGM exporter's metric list, as CSV. Only an external stack needs to be given it. */
  public readonly exporterMetrics: string;

  private readonly declaration: Declaration;
  private readonly monitoring: MonitoringModel;

  constructor(scope: Construct, id: string, props: GpuMonitoringProps = {}) {
    const where = pathOf(scope, id);
    const declaration = GpuCluster.clusterOf(scope)._declaration;
    const { monitoring, prometheusLabels, dashboardLabels, extraMetrics } = monitoringInput(where, declaration.settings, props);
    if (declaration.settings.monitoring) {
      fail(where, 'name-collision', 'the cluster already has a GpuMonitoring; keep one');
    }
    super(scope, id);
    this.declaration = declaration;
    this.monitoring = monitoring;
    this.exporterMetrics = exporterMetrics(extraMetrics);

    declaration.updateSettings({ monitoring });
    declaration.valueSources.push((model) => exporterValues(model, this.exporterMetrics, prometheusLabels));
    declaration.emit(this, [
      ...(declaration.settings.gpuStack === 'OPERATOR' ? [metricsManifest(declaration.settings, this.exporterMetrics)] : []),
      ...(dashboardLabels ? [dashboardManifest(monitoring, dashboardLabels)] : []),
    ]);
    if (prometheusLabels) {
      this.emitRules(prometheusLabels);
    }

    const errors = memoize((model: ClusterModel) => [
      ...monitoringErrors(where, model, monitoring),
      ...this.node.children.flatMap((child) => (ApiObject.isApiObject(child) ? oversized(child) : [])),
    ]);
    this.node.addValidation({ validate: () => errors(declaration.model()) });
  }

  /** All the rules, in the shape of a Prometheus rule file. Read them last: synthesis fails if they change afterwards. */
  public get prometheusRules(): Record<string, any> {
    return this.handOut('prometheusRules', (model) => ({ groups: ruleGroups(model, this.monitoring) }));
  }

  /** Helm values for kube-state-metrics, which make it expose the node labels that the rules read. Read them last. */
  public get kubeStateMetricsValues(): Record<string, any> {
    return this.handOut('kubeStateMetricsValues', kubeStateMetricsValues);
  }

  /** The DCGM exporter's environment. Only an external stack needs to be given it. Read it last. */
  public get exporterEnv(): Record<string, string> {
    return this.handOut('exporterEnv', exporterEnv);
  }

  /** An entry of `scrape_configs` for the DCGM exporter in `operatorNamespace`, where there is no Prometheus Operator. */
  public get exporterScrapeConfig(): Record<string, any> {
    return exporterScrapeConfig(this.declaration.settings.operatorNamespace);
  }

  /**
   * Writes `prometheusRules` for Prometheus's `rule_files`, unless the declaration has errors.
   * @param file where to write; keep it out of the folder of manifests, since it cannot be applied
   */
  public writePrometheusRules(file: string): void {
    writeYaml(file, [GpuCluster.clusterOf(this), this], () => this.prometheusRules);
  }

  private handOut<T>(what: string, read: (model: ClusterModel) => T): T {
    return this.declaration.handOut(this.node.path, what, () => read(this.declaration.model()));
  }

  /** Declaring more only adds facts, so the parts that exist in the end do not depend on the order. */
  private emitRules(labels: Labels): void {
    const counts = new Map<string, number>();
    let total = 0;
    let parts = 0;
    const count = (subject: string, facts: readonly unknown[]): void => {
      total += facts.length - (counts.get(subject) ?? 0);
      counts.set(subject, facts.length);
      for (; parts < partCount(total); parts++) {
        this.declaration.emit(this, [declarationPartManifest(this.monitoring, labels, parts)]);
      }
    };
    this.declaration.emit(this, [alertsManifest(this.monitoring, labels)]);
    count('cluster', []);
    this.declaration.watch({
      pool: (pool) => count(`pool ${pool.name}`, poolFacts(this.declaration.settings, pool)),
      tenant: (tenant, holdings) => count(`tenant ${tenant.name}`, tenantFacts(tenant, holdings)),
    });
  }
}
