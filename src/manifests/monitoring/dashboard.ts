import { hasExporter, hasGpuQuotas, hasGpuResources } from './coverage';
import { DEVICE, SERIES } from './promql';
import { DOMAIN } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { digestOf } from '../../util/digest';

interface Panel {
  readonly title: string;
  readonly expr: string;
  readonly legend?: string;
  readonly unit?: string;
  readonly needs?: (model: ClusterModel) => boolean;
}

const POOL = 'pool=~"$pool"';
const BOTH = `${POOL}, tenant=~"$tenant"`;
const BY_GRANT = '{{tenant}}: {{resource}} of {{pool}}';
const BY_HOLDER = '{{tenant}} on {{pool}}';

const top = (vector: string): string => `topk(20, ${vector})`;

const ALERTS_TABLE: Panel = {
  title: 'Firing alerts',
  expr: `count by (alertname, severity, tenant, pool, node) (ALERTS{source="${DOMAIN}", alertstate="firing", ${BOTH}})`,
};

const GRAPHS: readonly Panel[] = [
  { title: 'Nodes', expr: top(`count by (pool) (${SERIES.node}{${POOL}})`), legend: '{{pool}}' },
  {
    title: 'Granted',
    expr: top(`${SERIES.tenantGranted}{${BOTH}}`),
    legend: BY_GRANT,
    needs: ({ pools }) => pools.some(({ gpu }) => gpu),
  },
  { title: 'Allocated', expr: top(`${SERIES.tenantAllocated}{${BOTH}}`), legend: BY_GRANT, needs: hasGpuResources },
  {
    title: 'Quota used',
    expr: top(`${SERIES.quotaUsed}{${BOTH}} / ${SERIES.granted}`),
    legend: '{{namespace}}: {{resource}} of {{pool}}',
    unit: 'percentunit',
    needs: hasGpuQuotas,
  },
  { title: 'Devices held', expr: top(`${SERIES.tenantDevices}{${BOTH}}`), legend: BY_HOLDER, needs: hasExporter },
  {
    title: 'Activity of held devices',
    expr: top(`${SERIES.tenantBusy}{${BOTH}} / ${SERIES.tenantDevices}`),
    legend: BY_HOLDER,
    unit: 'percentunit',
    needs: hasExporter,
  },
  {
    title: 'Activity of pools',
    expr: top(`avg by (pool) (${SERIES.busy}{${POOL}})`),
    legend: '{{pool}}',
    unit: 'percentunit',
    needs: hasExporter,
  },
  {
    title: 'GPU memory in use',
    expr: top(`sum by (pool) (${SERIES.memory}{${POOL}})`),
    legend: '{{pool}}',
    unit: 'mbytes',
    needs: hasExporter,
  },
  {
    title: 'Devices without a pod',
    expr: top(`count by (pool) (${SERIES.memory}{${POOL}} unless on (${DEVICE}) ${SERIES.user})`),
    legend: '{{pool}}',
    needs: hasExporter,
  },
];

const datasource = { type: 'prometheus', uid: '${datasource}' };

/** "All" is a pattern instead of a list of a thousand names, and also matches an alert that has no such label. */
function variable(name: string, series: string): object {
  const current = { text: 'All', value: '$__all' };
  return {
    name,
    type: 'query',
    datasource,
    query: `label_values(${series}, ${name})`,
    refresh: 2,
    sort: 1,
    multi: true,
    includeAll: true,
    allValue: '.*',
    current,
  };
}

export function dashboard(model: ClusterModel): object {
  const { name } = model.settings;
  const table = {
    id: 1,
    type: 'table',
    title: ALERTS_TABLE.title,
    datasource,
    gridPos: { x: 0, y: 0, w: 24, h: 8 },
    targets: [{ refId: 'A', expr: ALERTS_TABLE.expr, instant: true, format: 'table' }],
    transformations: [{ id: 'organize', options: { excludeByName: { Time: true } } }],
  };
  const graphs = GRAPHS.filter(({ needs }) => needs?.(model) ?? true).map(
    ({ title, expr, legend, unit = 'short' }, index) => ({
      id: index + 2,
      type: 'timeseries',
      title,
      datasource,
      gridPos: { x: (index % 3) * 8, y: 8 + Math.floor(index / 3) * 9, w: 8, h: 9 },
      fieldConfig: { defaults: { unit, min: 0 }, overrides: [] },
      targets: [{ refId: 'A', expr, legendFormat: legend }],
    }),
  );
  return {
    uid: `${DOMAIN}-${digestOf(name)}`,
    title: `GPU tenancy: ${name}`,
    tags: [DOMAIN],
    schemaVersion: 39,
    refresh: '1m',
    time: { from: 'now-6h', to: 'now' },
    templating: {
      list: [
        { name: 'datasource', type: 'datasource', query: 'prometheus' },
        variable('pool', SERIES.pool),
        variable('tenant', SERIES.namespace),
      ],
    },
    panels: [table, ...graphs],
  };
}
