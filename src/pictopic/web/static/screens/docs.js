// The API's reference, drawn from its OpenAPI description.

import { description as apiDescription } from "../api.js";
import { h } from "../dom.js";
import { loader } from "../parts/notices.js";
import { example, sampleValues } from "./docs-examples.js";

export async function docs(signal) {
  const [api, samples] = await Promise.all([apiDescription(signal), sampleValues(signal)]);
  const { schemas } = api.components;
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, details]) => ({ path, method, ...details })),
  );
  const withExample = (each) => {
    const place = h("");
    const card = operation(each, schemas, place);
    const build = (round) => example(each, operations, schemas, samples, round);
    card.addEventListener("toggle", () => loader(place, signal)(build), { once: true });
    return card;
  };
  const sections = [...Map.groupBy(operations, (each) => each.tags[0])].map(([tag, some]) =>
    h("section.group", h("h2", tag), some.map(withExample)),
  );
  const file = h("a.button", { href: "/openapi.json", target: "_blank" }, "openapi.json");
  const heading = h(".heading", h("h1", "REST API"), file);
  const advice = "To run the examples in Bash, set TOKEN to the token from the printed address.";
  return h(".narrow", heading, h(".stack", h("p.hint", api.info.summary, " ", advice), sections));
}

function operation(
  { path, method, description, parameters = [], requestBody, responses },
  schemas,
  examplePlace,
) {
  const content = (heading, { content }) =>
    Object.entries(content).map(([type, { schema }]) => [
      h("h3", heading),
      h("pre", type === "application/json" ? outline(schema, schemas) : type),
    ]);
  const parameter = ({ name, schema, description }) => {
    const usual = "default" in schema ? ` = ${JSON.stringify(schema.default)}` : "";
    return [
      h("dt", h("code", name)),
      h("dd", h("code", outline(schema, schemas), usual), description && h("p.hint", description)),
    ];
  };
  return h(
    "details.card.operation",
    h(
      "summary",
      h("code", h("b", method.toUpperCase()), path),
      h("span.hint", description.replaceAll("`", "")),
    ),
    h("h3", "Example"),
    examplePlace,
    parameters.length > 0 && [h("h3", "Parameters"), h("dl", parameters.map(parameter))],
    requestBody && content("Body", requestBody),
    content("Answer", responses[200]),
  );
}

function outline(schema, schemas, indent = "") {
  const inner = (part, deeper = indent) => outline(part, schemas, deeper);
  if (schema.$ref) return inner(schemas[schema.$ref.split("/").pop()]);
  if (schema.anyOf) return schema.anyOf.map((part) => inner(part)).join(" | ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `[${inner(schema.items)}]`;
  if (!schema.properties) return schema.type;
  const fields = Object.entries(schema.properties).map(([name, part]) => {
    const optional = schema.required?.includes(name) ? "" : "?";
    const comment = part.description ? `  // ${part.description}` : "";
    return `${indent}  ${name}${optional}: ${inner(part, `${indent}  `)}${comment}\n`;
  });
  return `{\n${fields.join("")}${indent}}`;
}
