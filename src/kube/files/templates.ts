// Telling a Helm template from a manifest. Valid manifests have `{{` in their text too, such as an alert's summary.

export const IS_TEMPLATE =
  'is a template, not a manifest; render it first, as with helm template CHART > rendered.yaml, and give that file';

/** An action at the start of a line or a value, or one that only Helm has. */
const ACTION = /(^|[:,-] |\[)[ \t]*\{\{|\{\{-?\s*(\$?\.(Values|Release|Chart)\b|include )/;

/** For text that failed to parse: the index of its first line with a template action, or -1. */
export function firstActionLine(text: string): number {
  return text.split(/\r\n?|\n/).findIndex((line) => !/^\s*#/.test(line) && ACTION.test(line));
}

/** A bare `{{ .Values.x }}` is valid YAML: a map whose key is a map, and the parser turns that key into text. */
export function hasParsedAction(value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    ('[object Object]' in value || Object.values(value).some(hasParsedAction))
  );
}
