import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { GpuCluster } from './cluster';
import { GpuMonitoringProps } from './monitoring-props';
import { pathOf } from './private/common-props';
import { Declaration } from './private/declaration';
import { monitoringErrors, monitoringInput } from './private/monitoring-input';
import { oversized } from './private/output-checks';
import { writeYaml } from './private/write-yaml';
import { Labels } from '../kube/object';
import {
  alertsManifest,
  dashboardManifest,
  declarationPartManifest,
  metricsManifest,
  ruleGroups,
} from '../manifests/monitoring';
import { loanFacts, partCount, poolFacts, tenantFactCount } from '../manifests/monitoring/facts';
import {
  exporterEnv,
  exporterScrapeConfig,
  exporterValues,
  kubeStateMetricsValues,
} from '../manifests/monitoring/sources';
import { fail } from '../model/input';
import { ClusterModel, MonitoringModel } from '../model/types';
import { exporterMetrics } from '../nvidia/dcgm-exporter';
import { memoize, unlessEmpty } from '../util/collections';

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
    const { monitoring, prometheusLabels, dashboardLabels, extraMetrics } = monitoringInput(
      where,
      declaration.settings,
      props,
    );
    if (declaration.settings.monitoring) {
      fail(where, 'name-collision', 'the cluster already has a GpuMonitoring; keep one');
    }
    super(scope, id);
    this.declaration = declaration;
    this.monitoring = monitoring;
    this.exporterMetrics = exporterMetrics(extraMetrics);

    const trimmings = { prometheusLabels, dashboardLabels, extraMetrics: unlessEmpty(extraMetrics) };
    declaration.updateSettings({ monitoring, trimmings: { ...declaration.settings.trimmings, ...trimmings } });
    declaration.valueSources.push((model) => exporterValues(model, this.exporterMetrics, prometheusLabels));
    declaration.emit(this, [
      ...(declaration.settings.gpuStack === 'OPERATOR'
        ? [metricsManifest(declaration.settings, this.exporterMetrics)]
        : []),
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

  /**
   * All the rules, in the shape of a Prometheus rule file. Read them last: synthesis fails if they change afterwards.
   */
  public get prometheusRules(): Record<string, any> {
    return this.handOut('prometheusRules', (model) => ({ groups: ruleGroups(model, this.monitoring) }));
  }

  /**
   * Helm values for kube-state-metrics, which make it expose the node labels that the rules read. Read them last.
   *
   * In the values of kube-prometheus-stack they belong under the key `kube-state-metrics`.
   */
  public get kubeStateMetricsValues(): Record<string, any> {
    return this.handOut('kubeStateMetricsValues', kubeStateMetricsValues);
  }

  /**
   * The DCGM exporter's environment. Only an external stack needs to be given it. Read it last.
   *
   * Where a pool is shared, the exporter also needs `hostPID` and pods' UIDs, or each pod's use reads 0.
   */
  public get exporterEnv(): Record<string, string> {
    return this.handOut('exporterEnv', exporterEnv);
  }

  /**
   * An entry of `scrape_configs` for the DCGM exporter in `operatorNamespace`, where there is no Prometheus Operator.
   */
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
    const count = (subject: string, facts: number): void => {
      total += facts - (counts.get(subject) ?? 0);
      counts.set(subject, facts);
      for (; parts < partCount(total); parts++) {
        this.declaration.emit(this, [declarationPartManifest(this.monitoring, labels, parts)]);
      }
    };
    this.declaration.emit(this, [alertsManifest(this.monitoring, labels)]);
    count('cluster', 0);
    this.declaration.watch({
      pool: (pool) => count(`pool ${pool.name}`, poolFacts(this.declaration.settings, pool).length),
      tenant: (tenant, holdings) => {
        const ofLoans = loanFacts(this.declaration.settings, (name) => this.declaration.pool(name), tenant, holdings);
        count(`tenant ${tenant.name}`, tenantFactCount(tenant, holdings) + ofLoans.length);
      },
    });
  }
}
