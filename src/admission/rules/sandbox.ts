import { poolTaintKey } from '../../model/names';
import { ClusterModel } from '../../model/types';
import { cel, lit } from '../cel';
import { P, tokenValues } from '../facts';
import { ProbePod, withSpec } from '../probes/ordinary-pod';
import { changing, changingGpuPod, judgedAsWritten } from '../probes/pod-attempts';
import { Check, defineRule } from '../rule';

const runtimeClass = "string(variables.spec.?runtimeClassName.orValue(''))";

function checks({ settings }: ClusterModel): Check[] {
  const taintKey = lit(poolTaintKey(settings));
  return [
    {
      holds: cel`
        (!variables.judgePlacement || ${tokenValues('sandbox')}.all(name, name == ${runtimeClass}))
        && variables.pools.all(p, ${P.runtimeClass} in ['', ${runtimeClass}] || !((variables.judgePlacement
          && p in variables.pinned)
          || variables.newTolerations.exists(t, t.?key.orValue('') == ${taintKey}
            && t.?value.orValue('') == ${P.name})))`,
      message: 'pods of a sandboxed tenant or pool must run in its sandbox',
      detail: cel`
        ': set runtimeClassName: '
        + (${tokenValues('sandbox')}
          + (variables.pinned + variables.pools).map(p, ${P.runtimeClass}).filter(name, name != '')
          + [''])[0]`,
    },
  ];
}

export const sandboxRule = defineRule({
  id: 'sandbox',
  summary: 'pods of a sandboxed tenant or pool use its runtime class',
  refuses: "A pod outside its tenant's or pool's sandbox",
  field: ['spec', 'runtimeClassName'],
  checks: {
    'pods': checks,
    'pod-updates': checks,
  },
  probes: [
    {
      id: 'outside-sandbox',
      title: "run outside the tenant's or the pool's sandbox",
      build: (context) => {
        const unsandboxed = (pod: ProbePod): ProbePod => withSpec(pod, { runtimeClassName: undefined });
        return context.tenant.runtimeClass && !context.model.settings.mutation
          ? changing(unsandboxed)(context)
          : changingGpuPod(
              (device) => device.route.runtimeClass !== undefined && judgedAsWritten(device, context),
              unsandboxed,
            )(context);
      },
    },
  ],
});
