// Reading a ruleset's JSON Schema, which says what a scenario may hold.

/** @import { Schema } from "../types.js" */
import { schemaOf, state } from "../state.js";

/** The shapes that a value may have, other than null. @param {Schema | boolean | undefined} schema @returns {Schema[]} */
export function shapes(schema) {
  if (typeof schema !== "object") return schema ? [{}] : [];
  if (schema.$ref) return shapes(schemaOf(state.rules)?.$defs?.[schema.$ref.replace("#/$defs/", "")]);
  const options = schema.allOf ?? schema.anyOf ?? schema.oneOf;
  if (options) return options.flatMap(shapes);
  return [schema.type]
    .flat()
    .filter((type) => type !== "null")
    .map((type) => ({ ...schema, ...(type && { type }) }));
}

/** @param {Schema | boolean | undefined} schema @param {string[]} types */
export const allows = (schema, ...types) => shapes(schema).some((it) => types.includes(`${it.type}`));

/** The schema of one key of a table, or one item of a list. It is empty if the rules say nothing. @param {Schema} schema @param {string} key @returns {Schema} */
export function partOf(schema, key) {
  /** @param {Schema} shape */
  const inner = ({ type, items, properties = {}, additionalProperties }) =>
    type === "array" ? items : Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
  return (
    shapes(schema)
      .map(inner)
      .find((it) => typeof it === "object") ?? {}
  );
}

/** @param {string[]} path */
export const schemaAt = (...path) => path.reduce(partOf, schemaOf(state.rules) ?? {});
