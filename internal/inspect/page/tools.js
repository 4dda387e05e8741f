"use strict";

// This file works out the tools and the overlay from a person's choices. It does not touch the page.

const data = JSON.parse(document.getElementById("data").textContent);
const limits = data.limits;

// Each tool has what inspect found, and in `choice` what the person has made of it.
const tools = data.tools.map((tool) => ({ ...tool, choice: firstChoice(tool), findings: [] }));
const operations = tools.filter((tool) => !tool.isScript);
const toolsByName = new Map(tools.map((tool) => [tool.name, tool]));
for (const finding of data.findings) {
  toolsByName.get(finding.tool)?.findings.push(finding);
}

function firstChoice(tool) {
  return { kept: true, name: tool.name, wording: tool.wording, effect: tool.effect, hidden: new Set() };
}

const encoder = new TextEncoder();
const byteCount = (text) => encoder.encode(text).length;
const tokenCount = (text) => Math.ceil(byteCount(text) / limits.bytesPerToken);
const withoutPrefix = (name) => name.slice(data.prefix.length + 1);

// A description in x-mcp is read as Markdown, and becomes one line.
const markup = /[<[*&\\]| _|^[#>_]/;
const oneLine = (text) => text.replace(/\s+/g, " ").replace(/[`\p{Cc}\p{Cf}]/gu, "").trim();

// ownWording returns the description that the person has written, or "" if there is none.
function ownWording(tool) {
  if (tool.choice.wording === tool.wording) return "";
  const text = oneLine(tool.choice.wording);
  const gainsFullStop = markup.test(text) && !/[.!?:;,。…]$/.test(text);
  return gainsFullStop ? text + "." : text;
}

function description(tool) {
  const byEffect = tool.byEffect[tool.choice.effect];
  const wording = ownWording(tool);
  let text = wording ? `${wording} ${byEffect.notes}`.trim() : byEffect.description;
  if (tool.pagedBy?.every((name) => tool.choice.hidden.has(name))) text = text.replace(" Paged.", "");
  const other = toolsByName.get(tool.sameSummaryAs);
  if (other?.choice.kept && ownWording(other)) text = text.replace(` Calls ${tool.operation.method} ${tool.operation.path}.`, "");
  return text;
}

// withSupplier makes a schema's "From some_tool." name a tool that is kept, by its present name.
function withSupplier(schema, argument) {
  const sentence = `From ${argument.suppliers?.[0]}.`;
  if (!argument.suppliers || !schema.includes(sentence)) return schema;
  const stillSupplies = (tool) => tool.choice.kept && [tool.effect, "read"].includes(tool.choice.effect);
  const supplier = argument.suppliers.map((name) => toolsByName.get(name)).find(stillSupplies);
  return supplier ? schema.replace(sentence, () => `From ${supplier.choice.name}.`) : argument.unsuppliedSchema;
}

// isListedWhole says whether a schema is small enough, or would be too large even without its descriptions.
function isListedWhole(schema) {
  if (byteCount(schema) <= limits.preferredSchemaBytes) return true;
  const withoutDescriptions = (key, value) => (key === "description" && typeof value === "string" ? undefined : value);
  const structure = JSON.stringify(JSON.parse(schema), withoutDescriptions);
  return byteCount(schema) <= limits.schemaBytes && byteCount(structure) > limits.preferredSchemaBytes;
}

// inputSchema returns JSON text. Hiding arguments can make room for descriptions that the others had lost.
function inputSchema(tool) {
  const { hidden, effect } = tool.choice;
  const shown = tool.arguments.filter((argument) => !hidden.has(argument.name)).concat(tool.byEffect[effect].ownArguments);
  const required = shown.filter((argument) => argument.required).map((argument) => argument.name);
  const write = (schemaOf) => {
    const properties = shown.map((argument) => `"${argument.name}":${withSupplier(schemaOf(argument), argument)}`);
    const tail = required.length > 0 ? `,"required":${JSON.stringify(required)}` : "";
    return `{"type":"object","properties":{${properties.join(",")}}${tail}}`;
  };
  if (hidden.size > 0) {
    const whole = write((argument) => argument.wholeSchema ?? argument.schema);
    if (isListedWhole(whole)) return whole;
  }
  return write((argument) => argument.schema);
}

// measure sets a tool's tokens. Most changes leave most tools as they were, and counting bytes is the slow step.
function measure(tool) {
  const text = tool.choice.name + description(tool) + inputSchema(tool);
  if (text !== tool.measured) tool.tokens = tokenCount(text);
  tool.measured = text;
}

// openFindings leaves out those that suggest a key which the person has since set.
function openFindings(tool) {
  const keys = Object.keys(edits(tool));
  return tool.findings.filter((finding) => !keys.some((key) => finding.fix.startsWith(`x-mcp: {${key}:`)));
}

function isEdited(tool) {
  return Object.keys(edits(tool)).length > 0;
}

// nameFault says why the generator would not use a name as it is written, or returns "".
function nameFault(tool) {
  const name = tool.choice.name;
  if (name === tool.name) return "";
  if (tool.nameUsedBy) return `This name must stay, as ${tool.nameUsedBy} finds the tool by it.`;
  const bare = withoutPrefix(name);
  if (!/^[a-z0-9]+(_[a-z0-9]+)*$/.test(bare)) return "Use lower-case letters and digits, with single underscores between words.";
  if (name.length > limits.nameBytes) return `A name has at most ${limits.nameBytes} characters, prefix included.`;
  const words = bare.split("_");
  const repeatsPrefix = words.some((_, count) => words.slice(0, count).join("") === data.prefix.replaceAll("_", ""));
  if (repeatsPrefix) return "Leave out the prefix, which every name gets.";
  const isChosenTwice = tools.some((other) => other !== tool && other.choice.kept && other.choice.name === name);
  if (isChosenTwice || data.takenNames.includes(name)) return "Another operation has this name.";
  return "";
}

function descriptionFault(tool) {
  if (tool.choice.wording === tool.wording) return "";
  if (ownWording(tool) === "") return "Write a description, or undo the edits.";
  const excess = byteCount(`${ownWording(tool)} ${tool.byEffect[tool.choice.effect].notes}`) - limits.descriptionBytes;
  return excess > 0 ? `This is ${excess} bytes too long.` : "";
}

// edits returns the keys of x-mcp that make a tool what the person has made of it.
function edits(tool) {
  const { name, effect, hidden } = tool.choice;
  const settings = {};
  if (name !== tool.name) settings.name = withoutPrefix(name);
  const wording = ownWording(tool);
  if (wording) settings.description = markup.test(wording) ? wording.replace(/[<>[*&\\_#]|^[-+]/g, "\\$&") : wording;
  if (effect !== tool.effect) settings.effect = effect;
  if (hidden.size > 0) {
    // The long form is merged with an earlier default, where false would replace it.
    const entry = (argument) => [argument.key, argument.hasDefault ? { enabled: false } : false];
    settings.arguments = Object.fromEntries(tool.arguments.filter((argument) => hidden.has(argument.name)).map(entry));
  }
  return settings;
}

// overlay returns the YAML that turns the tools that inspect found into those that are chosen.
// It lists the tools that are kept if they are the fewer, and otherwise those that are hidden.
function overlay() {
  const kept = operations.filter((tool) => tool.choice.kept);
  const hidesRoot = kept.length * 2 <= operations.length;
  const renamesAny = kept.some((tool) => tool.choice.name !== tool.name);
  const actions = hidesRoot ? [action("Hide every operation that is not enabled below.", "$", { enabled: false })] : [];
  for (const tool of operations) {
    const settings = {};
    if (tool.choice.kept) {
      if (hidesRoot) settings.enabled = true;
      if (renamesAny && tool.nameMayMove) settings.name = withoutPrefix(tool.name);
      Object.assign(settings, edits(tool));
    } else if (!hidesRoot || tool.operation.hasSettings) {
      settings.enabled = false;
    }
    const name = tool.choice.kept ? tool.choice.name : tool.name;
    if (Object.keys(settings).length > 0) actions.push(action(name, tool.operation.target, settings));
  }
  const head = 'overlay: 1.0.0\ninfo: {title: The chosen tools, version: "1"}\n';
  return head + (actions.length > 0 ? `actions:\n${actions.join("")}` : "actions: []\n");
}

function action(comment, target, settings) {
  return `  # ${comment}\n  - target: ${yamlScalar(target)}\n${yamlBlock({ update: { "x-mcp": settings } }, "    ")}`;
}

function yamlBlock(object, indent) {
  const lines = Object.entries(object).map(([key, value]) => {
    const rest = typeof value === "object" ? `\n${yamlBlock(value, indent + "  ")}` : ` ${yamlScalar(value)}\n`;
    return `${indent}${yamlScalar(key)}:${rest}`;
  });
  return lines.join("");
}

// yamlScalar writes a plain word bare, and anything else as JSON, with escapes for what YAML takes for a line break or forbids.
function yamlScalar(value) {
  const isPlainWord = /^[a-z][a-z0-9_-]*$/.test(value) && !/^(true|false|null|yes|no|on|off|y|n)$/.test(value);
  if (isPlainWord) return value;
  const escape = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  return JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}
