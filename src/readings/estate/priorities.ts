import { Typed } from '../../kube/kinds';
import { Priority } from '../../model/priorities';

export const priorityOf = ({ value = 0, preemptionPolicy }: Typed<'PriorityClass'>): Priority => ({
  value,
  preempts: preemptionPolicy !== 'Never',
});
