// Flux fills in `${name}` when it applies a file, from values that may be in the cluster alone.

/** The text with each `${name:=default}` replaced by its default. */
export function withDefaults(text: string): string {
  return text.replace(/\$\{\w+:?[=-]([^${}]*)\}/g, '$1');
}

export function hasVariable(text: string): boolean {
  return /\$\{\w/.test(text);
}

/** The namespace that a field names, unless a variable leaves it open. */
export function namespaceIn(value: unknown): string | undefined {
  const name = typeof value === 'string' ? withDefaults(value) : '';
  return /^[a-z\d-]+$/.test(name) ? name : undefined;
}
