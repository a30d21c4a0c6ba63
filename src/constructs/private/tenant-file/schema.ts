/** The part of JSON Schema that tenants.schema.json uses. */
export interface Schema {
  readonly '$ref'?: string;
  readonly 'description'?: string;
  readonly 'type'?: string | readonly string[];
  readonly 'pattern'?: string;
  readonly 'enum'?: ReadonlyArray<string | boolean>;
  /** An enum's values, by the names of its members. */
  readonly 'x-values'?: Readonly<Record<string, string>>;
  readonly 'anyOf'?: readonly Schema[];
  readonly 'items'?: Schema;
  readonly 'properties'?: Readonly<Record<string, Schema>>;
  readonly 'patternProperties'?: Readonly<Record<string, Schema>>;
  readonly 'additionalProperties'?: Schema | false;
  readonly 'required'?: readonly string[];
}

export interface FileSchema extends Schema {
  readonly definitions: Readonly<Record<string, Schema>>;
}

/** The schema that editors use also drives the reading, so a new prop needs no code here. */
export function fileSchema(): FileSchema {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('../../../../tenants.schema.json') as FileSchema;
}
