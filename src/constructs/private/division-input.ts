// How a pool's GPUs are divided, now and in its retained configs.
import { Division } from '../../hardware/division';
import { GpuSpec, MigLayout } from '../../hardware/gpu-spec';
import { layoutProblem } from '../../hardware/mig-geometry';
import { flag, Given, listOf, mapOf, optional, PropChecks, propsOf, text, wholeNumber } from '../../model/input';
import { MAX_TIME_SLICES } from '../../model/units';
import { isEmpty, uniqueBy } from '../../util/collections';
import { RetainedConfig } from '../pool-props';

type Kind = Division['kind'];

/** The pool's props that a division depends on. */
export interface Hardware {
  readonly gpu: GpuSpec;
  readonly gpusPerNode: number;
}

export interface DivisionInput {
  readonly slices?: MigLayout;
  readonly layouts?: MigLayout[];
  readonly replicas?: number;
  readonly renameShares?: boolean;
}

function layout(given: Given, hardware: Hardware): MigLayout {
  const slices = mapOf(text, wholeNumber())(given);
  const problem = isEmpty(slices) ? undefined : layoutProblem(hardware.gpu, slices);
  return problem === undefined ? slices : given.refuse('invalid-mig-layout', `${given.name}: ${problem}`);
}

function layoutList(given: Given, hardware: Hardware): MigLayout[] | undefined {
  return optional(listOf((item) => layout(item, hardware)))(given);
}

export const MIG_CHECKS = {
  slices: (given: Given, hardware: Hardware) => optional((slices) => layout(slices, hardware))(given),
  layouts: (given: Given, hardware: Hardware) => {
    const layouts = layoutList(given, hardware);
    if (layouts && layouts.length !== hardware.gpusPerNode) {
      const reason = `layouts has ${layouts.length} entries, but gpusPerNode is ${hardware.gpusPerNode}`;
      given.refuse('invalid-mig-layout', reason, 'give one for each GPU, and {} for a whole one');
    }
    return layouts;
  },
};

export function sharingChecks(kind: Kind) {
  return {
    replicas: (given: Given, hardware: Hardware) => {
      const count = wholeNumber(2, kind === 'mps' ? hardware.gpu.mpsMaxReplicas : MAX_TIME_SLICES);
      return kind === 'mig' ? optional(count)(given) : count(given);
    },
    renameShares: optional(flag(true)),
  };
}

export function divisionOf(given: Given, kind: Kind, input: DivisionInput): Division {
  const { replicas, renameShares } = input;
  const layouts = kind === 'mig' ? migLayouts(given, input) : undefined;
  if (replicas !== undefined) {
    return { kind, layouts, replicas, unrenamed: renameShares === false ? true : undefined };
  }
  if (renameShares !== undefined) {
    const reason = 'renameShares is set, but nothing is shared';
    given.prop('renameShares').refuse('invalid-value', reason, 'remove it, or set replicas');
  }
  return { kind, layouts };
}

function migLayouts(given: Given, { slices, layouts }: DivisionInput): MigLayout[] {
  const stated = slices ? [slices] : layouts;
  if (!stated || (slices && layouts)) {
    given.refuse('invalid-mig-layout', 'give either slices, for every GPU, or layouts, one for each GPU');
  }
  if (stated.every(isEmpty)) {
    given.refuse('invalid-mig-layout', 'no GPU is partitioned', 'name some slices, or use a WholeGpuPool');
  }
  // The same layout on every GPU gets the same config key, however it was written.
  const distinct = uniqueBy(stated, (one) => JSON.stringify(one));
  return distinct.length === 1 ? distinct : stated;
}

export function retainedDivisions(poolKind: Kind): (given: Given, hardware: Hardware) => Division[] {
  return (given, hardware) => {
    const divisions = listOf((item) => retainedDivision(item, poolKind, hardware))(given);
    return uniqueBy(divisions, (division) => JSON.stringify(division));
  };
}

function retainedDivision(given: Given, poolKind: Kind, hardware: Hardware): Division {
  const { slices, layouts, mps = poolKind === 'mps' } = (given.value ?? {}) as RetainedConfig;
  const sharing = mps ? 'mps' : 'time-sliced';
  const kind = slices || layouts ? 'mig' : sharing;
  const { replicas, renameShares } = sharingChecks(kind);
  const input = propsOf(given.section(), {
    replicas: (prop) => replicas(prop, hardware),
    mps: () => flag(false)(given.prop('mps')),
    renameShares,
    slices: (prop) => MIG_CHECKS.slices(prop, hardware),
    layouts: (prop) => layoutList(prop, hardware),
  } satisfies PropChecks<RetainedConfig>);
  return divisionOf(given.section(), kind, input);
}
