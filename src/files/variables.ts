// Flux fills in `${name}` when it applies a file, from values that may be in the cluster alone.

/** The text with each `${name:=default}` replaced by its default. */
export function withDefaults(text: string): string {
  return text.replace(/\$\{\w+:?[=-]([^${}]*)\}/g, '$1');
}

export function hasVariable(text: string): boolean {
  return /\$\{\w/.test(text);
}
