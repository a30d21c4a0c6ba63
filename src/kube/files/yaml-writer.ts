// Values as YAML that means the same to kubectl.
import { DEFAULT_SCHEMA, dump, Type } from 'js-yaml';

/** YAML's versions disagree on what is a number, such as `1_000` or `0o14`, so all text that could be one is quoted. */
const NUMBER_LIKE = /^[-+]?[.\d][\w.+-]*$|^[-+]_/;

const SCHEMA = DEFAULT_SCHEMA.extend({
  implicit: [
    new Type('!number', {
      kind: 'scalar',
      // Inside brackets, kubectl also ends unquoted text at a question mark.
      resolve: (text: string) => NUMBER_LIKE.test(text) || text.includes('?'),
      predicate: (value: unknown) => typeof value === 'bigint',
      represent: String,
    }),
  ],
});

const OPTIONS = { schema: SCHEMA, noRefs: true, lineWidth: -1 };

export const blockYaml = (value: unknown): string => dump(value, OPTIONS);

/** On one line, and safe inside brackets. */
export const flowYaml = (value: unknown): string => dump([value], { ...OPTIONS, flowLevel: 0 }).slice(1, -']\n'.length);
