import { CORE_SCHEMA, load, Type } from 'js-yaml';
import { MAX_DEPTH } from './limits';

const MAX_EMBEDDED_GROWTH = 100_000;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^[-+]?(0b[01_]+|0o?[0-7_]+|0x[\da-fA-F_]+|0|[1-9][\d_]*)$/;

function integer(text: string): number {
  const magnitude = Number(text.replace(/^[-+]|_/g, '').replace(/^0(?=\d)/, '0o'));
  return text.startsWith('-') ? -magnitude : magnitude;
}

/** Plain scalars as kubectl reads them: `yes` is true and `0644` is octal, as in YAML 1.1, and a timestamp is text. */
export const KUBERNETES_SCHEMA = CORE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:bool', {
      kind: 'scalar',
      resolve: (text: string) => TRUE.test(text) || FALSE.test(text),
      construct: (text: string) => TRUE.test(text),
    }),
    new Type('tag:yaml.org,2002:int', {
      kind: 'scalar',
      resolve: (text: string) => INTEGER.test(text) && Number.isFinite(integer(text)),
      construct: integer,
    }),
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text: string) => text === '<<' }),
  ],
});

/** YAML that a field holds as text, read as Go programs read it: the last of a repeated key counts. Throws if it is not YAML. */
export function parseEmbedded(text: string): unknown {
  const value = load(text, { schema: KUBERNETES_SCHEMA, json: true });
  // Through aliases, a short text can stand for an endless value.
  let allowance = text.length + MAX_EMBEDDED_GROWTH;
  const weigh = (inner: unknown, depth: number): void => {
    if (allowance-- < 0 || depth > MAX_DEPTH) throw new Error('its aliases or its nesting go beyond the limit');
    if (typeof inner === 'object' && inner !== null) Object.values(inner).forEach(child => weigh(child, depth + 1));
  };
  weigh(value, 0);
  return value;
}
