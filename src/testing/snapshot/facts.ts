import { isEmpty, keyValuePairs, sortedBy } from '../../util/collections';
import { same } from '../../util/compare';
import { isMap } from '../../util/data';

export const fact = (name: string, values: readonly string[]): string[] =>
  values.length === 0 ? [] : [`  ${name}: ${values.join(', ')}`];

const isScalar = (value: unknown): boolean => typeof value !== 'object' || value === null;
const spell = (value: unknown): string => (isScalar(value) ? String(value) : JSON.stringify(value));

/**
 * A line for each field that is set, and is not as usual. A record's fields that have no phrase of their own end here,
 * so a new one shows without a change to the snapshot's code.
 * @param place follows each field's name, as in ` on dev`
 */
export function remainingFacts(fields: object, usual: object = {}, place = ''): string[] {
  const linesOf = (name: string, value: unknown, standard: unknown): string[] => {
    if (value === undefined || same(value, standard)) {
      return [];
    }
    if (!isMap(value)) {
      const values = Array.isArray(value) ? value.map(spell) : [spell(value)];
      return fact(name + place, values.length === 0 && standard !== undefined ? ['none'] : values);
    }
    if (!isMap(standard) && isEmpty(value)) {
      return standard === undefined ? fact(name + place, ['none']) : [];
    }
    return !isMap(standard) && Object.values(value).every(isScalar)
      ? fact(name + place, keyValuePairs(value))
      : nested(`${name}.`, value, isMap(standard) ? standard : {});
  };
  const nested = (prefix: string, map: object, standard: object): string[] =>
    sortedBy(Object.entries(map), ([key]) => key).flatMap(([key, value]) =>
      linesOf(prefix + key, value, new Map(Object.entries(standard)).get(key)),
    );
  return nested('', fields, usual);
}
