// Looks for the use of GPUs in a value of unknown shape: a chart's values, or an object of a kind that is not read.
import { FieldPath } from '../../../files';
import { isPlainObject } from '../../../model/input';
import { parseQuantity } from '../../../model/quantity';
import { isAccelerator } from '../accelerators';
import { VISIBLE_DEVICES } from '../snapshot/pods';

export interface GpuUse {
  /** Where it first shows. */
  readonly field: FieldPath;
  readonly limits: Record<string, number>;
  readonly runtimeClass?: string;
  /** Where some container is made privileged. */
  readonly privileged?: FieldPath;
  readonly variable?: { readonly value: string; readonly field: FieldPath };
}

/** Keys under which a resource's name is a label or a capacity, not a request. */
const NOT_A_REQUEST = /selector|label|annotation|taint/i;

export function gpuUseIn(root: unknown): GpuUse | undefined {
  const limits: Record<string, number> = {};
  let first: FieldPath | undefined;
  let runtimeClass: string | undefined;
  let privileged: FieldPath | undefined;
  let variable: GpuUse['variable'];
  const visit = (value: unknown, path: FieldPath): void => {
    const children: Array<[string | number, unknown]> = Array.isArray(value)
      ? [...value.entries()]
      : Object.entries(isPlainObject(value) ? value : {});
    for (const [key, inner] of children) {
      const field = [...path, key];
      const setting = isPlainObject(inner) && inner.name === VISIBLE_DEVICES ? inner.value : key === VISIBLE_DEVICES && inner;
      const amount = typeof inner === 'object' ? NaN : parseQuantity(String(inner));
      if (key === 'privileged' && inner === true) {
        privileged = field;
        continue;
      }
      if (amount > 0 && isAccelerator(String(key)) && !NOT_A_REQUEST.test(String(path[path.length - 1]))) {
        limits[key] = amount;
      } else if (typeof inner === 'string' && /^runtimeClass(Name)?$/.test(String(key)) && inner.includes('nvidia')) {
        runtimeClass = inner;
      } else if (typeof setting === 'string') {
        variable = { value: setting, field };
      } else if (!(typeof inner === 'string' && /^(gpu)?resource(Name)?$|^identifier$/i.test(String(key))
        && isAccelerator(inner))) {
        visit(inner, field);
        continue;
      }
      first ??= field;
    }
  };
  visit(root, []);
  return first && { field: first, limits, runtimeClass, privileged, variable };
}
