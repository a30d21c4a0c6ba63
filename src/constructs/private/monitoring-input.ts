import { Duration } from 'cdk8s';
import { foreignLabels, internalOf, kibibytes } from './common-props';
import { Labels } from '../../kube/object';
import { ALERT_NAMES } from '../../manifests/monitoring/rules';
import { indexOf } from '../../model/holdings';
import {
  Combination,
  Checked,
  flag,
  Given,
  mapOf,
  oneOf,
  optional,
  PropChecks,
  propsOf,
  setOf,
  text,
  wholeNumber,
  withDefault,
} from '../../model/input';
import { dnsLabel } from '../../model/syntax';
import { ClusterModel, ClusterSettings, MonitoringModel } from '../../model/types';
import { EXPORTER_FIELDS } from '../../nvidia/dcgm-exporter';
import { GpuMonitoringProps } from '../monitoring-props';

const MONITORING_CHECKS = {
  namespace: withDefault(undefined, optional(dnsLabel)),
  prometheusOperator: flag(true),
  prometheusLabels: withDefault({}, foreignLabels),
  dashboard: flag(true),
  dashboardLabels: withDefault({ grafana_dashboard: '1' }, foreignLabels),
  runbookUrl: optional(pageUrl),
  disabledAlerts: setOf(oneOf(ALERT_NAMES)),
  idleAfter: optional(minutes),
  residueMemory: optional(kibibytes),
  refusalBurst: withDefault(20, wholeNumber()),
  extraMetrics: mapOf(dcgmField, oneOf(['gauge', 'counter', 'label'])),
} satisfies PropChecks<GpuMonitoringProps>;

const MINUTES_IN_YEAR = 365 * 24 * 60;

interface MonitoringInput {
  readonly monitoring: MonitoringModel;
  /** Undefined without the Prometheus Operator. */
  readonly prometheusLabels?: Labels;
  /** Undefined without a dashboard. */
  readonly dashboardLabels?: Labels;
  readonly extraMetrics: Labels;
}

export function monitoringInput(where: string, settings: ClusterSettings, given: GpuMonitoringProps): MonitoringInput {
  const props = propsOf(new Given(where, given), MONITORING_CHECKS, [
    onlyWith('prometheusOperator', 'prometheusLabels'),
    onlyWith('dashboard', 'dashboardLabels'),
  ]);
  return {
    monitoring: {
      namespace: props.namespace ?? settings.recordNamespace,
      runbookUrl: props.runbookUrl ?? 'docs/monitoring.md',
      disabledAlerts: props.disabledAlerts,
      idleMinutes: props.idleAfter ?? 120,
      residueMib: Math.ceil((props.residueMemory ?? 256 * 1024) / 1024),
      refusalBurst: props.refusalBurst,
    },
    prometheusLabels: props.prometheusOperator ? props.prometheusLabels : undefined,
    dashboardLabels: props.dashboard ? props.dashboardLabels : undefined,
    extraMetrics: props.extraMetrics,
  };
}

function onlyWith(
  toggle: 'prometheusOperator' | 'dashboard',
  prop: keyof GpuMonitoringProps,
): Combination<Checked<typeof MONITORING_CHECKS>> {
  return (props, given) => {
    const dependent = given.prop(prop);
    if (!props[toggle] && dependent.value !== undefined) {
      dependent.refuse('unsupported-combination', `${prop} is set, but ${toggle} is false`, 'remove one of them');
    }
  };
}

/** Prometheus reads an annotation as a template, so braces would be code. */
function pageUrl(given: Given): string {
  const url = text(given);
  return /^https?:\/\/[^\s{}#]+$/.test(url)
    ? url
    : given.reject('invalid-value', 'use an http or https address without spaces, braces or an anchor');
}

function minutes(given: Given): number {
  internalOf('toMinutes', 'a Duration, such as Duration.hours(2)')(given);
  const amount = Math.ceil((given.value as Duration).toMilliseconds({ integral: false }) / 60_000);
  return wholeNumber(1, MINUTES_IN_YEAR)(given.as(amount, `${given.name} in minutes`));
}

function dcgmField(given: Given): string {
  const field = text(given);
  if (Object.hasOwn(EXPORTER_FIELDS, field)) {
    given.reject('invalid-value', 'remove it', 'which is exported already');
  }
  return /^DCGM_[A-Z0-9_]+$/.test(field)
    ? field
    : given.reject('invalid-name', 'use a DCGM field such as DCGM_FI_PROF_SM_ACTIVE');
}

/** What in the rest of the declaration would keep the alerts from working. */
export function monitoringErrors(where: string, model: ClusterModel, { namespace }: MonitoringModel): string[] {
  const owner = indexOf(model).tenantsByNamespace.get(namespace);
  const unseen = model.pools.flatMap(({ name, nodes }) =>
    Object.entries(nodes.kind === 'existing' ? nodes.labels : {})
      .filter(([, value]) => value === '')
      .map(
        ([key]) =>
          `${where}: pool '${name}' selects its nodes by '${key}' with an empty value, ` +
          'which Prometheus cannot tell from no label; ' +
          'select them by a label that has a value [unsupported-combination]',
      ),
  );
  return [
    ...(owner
      ? [
          `${where}: namespace '${namespace}' belongs to tenant '${owner.name}', ` +
            'and the rules describe every tenant; choose another [reserved-name]',
        ]
      : []),
    ...unseen,
  ];
}
