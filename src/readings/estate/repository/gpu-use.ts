// Looks for the use of GPUs in a value of unknown shape: a chart's values, or an object of a kind that is not read.
import { parseQuantity } from '../../../kube/quantity';
import { VISIBLE_DEVICES } from '../../../nvidia/device-injection';
import { namesNvidia } from '../../../nvidia/toolkit';
import { FieldPath, isMap } from '../../../util/data';
import { isAccelerator } from '../accelerators';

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
const RUNTIME_CLASS_KEY = /^runtimeClass(Name)?$/;
const RESOURCE_NAME_KEY = /^(gpu)?resource(Name)?$|^identifier$/i;

function childrenOf(value: unknown): Array<[string | number, unknown]> {
  return Array.isArray(value) ? [...value.entries()] : Object.entries(isMap(value) ? value : {});
}

export function gpuUseIn(root: unknown): GpuUse | undefined {
  const limits: Record<string, number> = {};
  let first: FieldPath | undefined;
  let runtimeClass: string | undefined;
  let privileged: FieldPath | undefined;
  let variable: GpuUse['variable'];
  const notesUse = (key: string, value: unknown, field: FieldPath): boolean => {
    const amount = typeof value === 'object' ? NaN : parseQuantity(String(value));
    const holder = String(field[field.length - 2]);
    if (amount > 0 && isAccelerator(key) && !NOT_A_REQUEST.test(holder)) {
      limits[key] = amount;
      return true;
    }
    const setting = isMap(value) && value.name === VISIBLE_DEVICES ? value.value : key === VISIBLE_DEVICES && value;
    if (typeof setting === 'string') {
      variable = { value: setting, field };
      return true;
    }
    if (typeof value === 'string' && RUNTIME_CLASS_KEY.test(key) && namesNvidia(value)) {
      runtimeClass = value;
      return true;
    }
    return typeof value === 'string' && RESOURCE_NAME_KEY.test(key) && isAccelerator(value);
  };
  const visit = (value: unknown, path: FieldPath): void => {
    for (const [key, inner] of childrenOf(value)) {
      const field = [...path, key];
      if (key === 'privileged' && inner === true) {
        privileged = field;
      } else if (notesUse(String(key), inner, field)) {
        first ??= field;
      } else {
        visit(inner, field);
      }
    }
  };
  visit(root, []);
  return first && { field: first, limits, runtimeClass, privileged, variable };
}
