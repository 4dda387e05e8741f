// This file shows what tools.js works out. Text reaches the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const numberFormat = new Intl.NumberFormat("en");
const number = (value) => numberFormat.format(value);
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// setText leaves text that is already right alone, which spares the browser laying out every row again.
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

let current = tools[0]; // the tool that is shown in full
let listed = tools; // those that pass the filters, in the table's order
let downloaded = overlay();

// The chart

const toolsets = new Map();
for (const tool of tools) {
  if (!toolsets.has(tool.toolset)) toolsets.set(tool.toolset, { name: tool.toolset, tools: [], firstTokens: 0 });
  measure(tool);
  toolsets.get(tool.toolset).tools.push(tool);
  toolsets.get(tool.toolset).firstTokens += tool.tokens;
}
const chart = [...toolsets.values()].sort((a, b) => b.firstTokens - a.firstTokens);
const keptOf = (some) => some.filter((tool) => tool.choice.kept);
const sumTokens = (some) => some.reduce((sum, tool) => sum + tool.tokens, 0);
const firstTokens = sumTokens(tools);

function addBar(toolset) {
  toolset.figure = element("span", { className: "figure" });
  toolset.fill = element("span", { className: "fill" });
  const track = element("span", { className: "track" }, toolset.fill);
  track.style.width = `${(100 * toolset.firstTokens) / chart[0].firstTokens}%`;
  const label = element("span", { className: "label" }, toolset.name);
  toolset.button = element("button", { className: "bar", tabIndex: toolset === chart[0] ? 0 : -1 }, label, toolset.figure, track);
  toolset.button.onclick = () => {
    byId("toolset").value = byId("toolset").value === toolset.name ? "" : toolset.name;
    filter();
  };
  byId("chart").append(toolset.button);
}

function updateBar(toolset) {
  const kept = keptOf(toolset.tools);
  setText(toolset.figure, number(sumTokens(kept)));
  toolset.fill.style.width = `${Math.min(100, (100 * sumTokens(kept)) / toolset.firstTokens)}%`;
  toolset.button.title = `${toolset.name}: ${kept.length} of ${count(toolset.tools.length, "tool")} kept`;
}

// The table

function addRow(tool) {
  const { method, path, id } = tool.operation;
  const box = element("input", { type: "checkbox", tabIndex: -1, ariaDisabled: String(tool.isScript), ariaLabel: `Keep ${tool.name}` });
  const name = element("span", { className: "name" });
  const edited = element("span", { className: "tag" }, "edited");
  const flag = element("span", { className: "tag warning", title: tool.findings.map((finding) => finding.kind).join(", ") });
  const route = element("span", { className: "route", title: path }, `${method} ${path}`);
  const effect = element("span");
  const cost = element("td", { className: "figure" });
  const row = element("tr", {},
    element("td", {}, element("label", {}, box)),
    element("td", {}, name, element("div", { className: "under" }, route, edited, flag)),
    element("td", {}, effect),
    cost);
  box.onchange = () => keep([tool], box.checked);
  box.onfocus = () => select(tool);
  row.onclick = (event) => event.target.closest("label") || open(tool);
  tool.view = { row, box, name, edited, flag, effect, cost };
  tool.searchText = [tool.name, tool.toolset, method, path, id, tool.wording].join(" ").toLowerCase();
}

function updateRow(tool) {
  const { row, box, name, edited, flag, effect, cost } = tool.view;
  box.checked = tool.choice.kept;
  row.classList.toggle("dropped", !tool.choice.kept);
  edited.hidden = !isEdited(tool);
  effect.className = `effect ${tool.choice.effect}`;
  const findings = openFindings(tool).length;
  setText(flag, findings > 0 ? count(findings, "finding") : "");
  setText(name, withoutPrefix(tool.choice.name));
  setText(effect, tool.choice.effect);
  setText(cost, number(tool.tokens));
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [toolset, effect, finding, state] = ["toolset", "effect", "finding", "state"].map((id) => byId(id).value);
  const states = { "": () => true, kept: (tool) => tool.choice.kept, hidden: (tool) => !tool.choice.kept, edited: isEdited };
  listed = tools
    .filter((tool) => words.every((word) => tool.searchText.includes(word) || tool.choice.name.includes(word)))
    .filter((tool) => !toolset || tool.toolset === toolset)
    .filter((tool) => !effect || tool.choice.effect === effect)
    .filter((tool) => !finding || openFindings(tool).some((found) => finding === "any" || found.kind === finding))
    .filter(states[state]);
  if (byId("by-cost").ariaSort === "descending") listed.sort((a, b) => b.tokens - a.tokens);
  byId("rows").replaceChildren(...listed.map((tool) => tool.view.row));
  byId("table").scrollTop = 0;
  byId("empty").hidden = listed.length > 0;
  for (const bar of chart) bar.button.ariaPressed = String(bar.name === toolset);
  if (listed.length > 0 && !listed.includes(current)) select(listed[0]);
  updateListed();
}

function updateListed() {
  const kept = keptOf(listed).length;
  byId("all").checked = kept > 0 && kept === listed.length;
  byId("all").indeterminate = kept > 0 && kept < listed.length;
  setText(byId("listed"), `${number(listed.length)} listed, ${number(kept)} kept`);
}

// One tool

// select makes a tool the one that is shown, and the table's one stop for the Tab key.
function select(tool) {
  current.view.row.ariaCurrent = null;
  current.view.box.tabIndex = -1;
  current = tool;
  tool.view.row.ariaCurrent = "true";
  tool.view.box.tabIndex = 0;
  byId("detail").scrollTop = 0;
  byId("editor").hidden = tool.isScript;
  byId("kept").disabled = tool.isScript;
  byId("script-note").hidden = !tool.isScript;
  byId("name").value = withoutPrefix(tool.choice.name);
  byId("wording").value = tool.choice.wording;
  byId("chosen-effect").value = tool.choice.effect;
  byId("arguments").replaceChildren(...tool.arguments.map((argument) => argumentRow(tool, argument)));
  byId("argument-field").hidden = tool.arguments.length === 0;
  showOperation(tool.operation);
  updateDetail();
}

// open also moves the focus. On a narrow screen, the tool takes the table's place.
function open(tool) {
  select(tool);
  document.body.classList.add("opened");
  byId("heading").focus();
}

function close() {
  document.body.classList.remove("opened");
  current.view.box.focus();
}

function argumentRow(tool, argument) {
  const { hidden } = tool.choice;
  const box = element("input", { type: "checkbox", value: argument.name, checked: !hidden.has(argument.name), disabled: !argument.key });
  box.onchange = () => change(() => (box.checked ? hidden.delete(argument.name) : hidden.add(argument.name)));
  const note = argument.key ? "" : element("span", { className: "tag" }, argument.required ? "required" : "needed");
  const cost = element("span", { className: "figure" }, number(tokenCount(`"${argument.name}":${argument.schema},`)));
  const title = JSON.parse(argument.wholeSchema ?? argument.schema).description ?? "";
  return element("label", { title }, box, element("code", {}, argument.name), note, cost);
}

function findingItem(finding, message) {
  return element("li", {}, element("strong", {}, finding.kind), " ", message);
}

function showOperation(operation) {
  byId("route").replaceChildren(element("strong", {}, operation.method), " ", operation.path);
  const position = operation.position.replace(`${data.document}:`, "line ");
  const facts = { Summary: operation.summary, Id: operation.id, Tags: operation.tags, Body: operation.mediaType, At: position };
  const known = Object.entries(facts).filter(([, value]) => value);
  byId("facts").replaceChildren(...known.flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]));
  byId("prose").textContent = operation.description;
  byId("parameters").replaceChildren(...operation.parameters.map((parameter) =>
    element("li", {}, element("code", {}, parameter.name), element("span", {}, `${parameter.in}, ${parameter.use}`))));
}

function updateDetail() {
  const tool = current;
  setText(byId("heading"), tool.choice.name);
  setText(byId("seen-name"), tool.choice.name);
  setText(byId("seen-description"), description(tool));
  byId("seen-schema").replaceChildren(...JSON.stringify(JSON.parse(inputSchema(tool)), null, 2).split("\n").map(schemaLine));
  byId("tool-findings").replaceChildren(...openFindings(tool).map((finding) => findingItem(finding, `It ${finding.message}.`)));
  setText(byId("tool-tokens"), count(tool.tokens, "token"));
  showFault("name", nameFault(tool));
  showFault("wording", descriptionFault(tool));
  const order = ["read", "write", "irreversible"];
  const isLowered = order.indexOf(tool.choice.effect) < order.indexOf(tool.effect);
  setText(byId("effect-note"), isLowered ? `This is lower than ${tool.effect}, so a call may run without anyone being asked.` : "");
  byId("kept").checked = tool.choice.kept;
  byId("undo").disabled = !isEdited(tool) && !descriptionFault(tool);
}

// schemaLine indents by padding, so that a long line wraps under its own start.
function schemaLine(text) {
  const line = element("div", {}, text.trimStart());
  line.style.paddingLeft = `min(${text.search(/\S/) + 1}ch, 50%)`;
  return line;
}

function showFault(id, fault) {
  byId(id).ariaInvalid = String(fault !== "");
  setText(byId(`${id}-fault`), fault);
}

// The whole page

// change makes an edit, and shows what follows from it. One tool's name or absence can change the cost of others.
function change(edit) {
  edit();
  for (const tool of tools) {
    measure(tool);
    updateRow(tool);
  }
  chart.forEach(updateBar);
  updateListed();
  updateDetail();
  const kept = keptOf(tools);
  setText(byId("kept-tools"), number(kept.length));
  setText(byId("kept-tokens"), number(sumTokens(kept)));
  setText(byId("mode"), kept.length > limits.directTools
    ? `Over ${limits.directTools} tools: a model finds them by search.`
    : "A server lists these to the model directly.");
  byId("download").disabled = kept.length === 0;
}

function keep(some, areKept) {
  change(() => some.forEach((tool) => (tool.choice.kept = areKept || tool.isScript)));
}

function download() {
  const faulty = keptOf(tools).find((tool) => nameFault(tool) || descriptionFault(tool));
  if (faulty) {
    open(faulty);
    byId(nameFault(faulty) ? "name" : "wording").focus();
    return;
  }
  downloaded = overlay();
  const href = URL.createObjectURL(new Blob([downloaded], { type: "application/yaml" }));
  element("a", { href, download: data.overlayFile }).click();
  byId("overlay").textContent = downloaded;
  byId("next").showModal();
}

// moveFocus lets the arrow keys, Home and End move along some controls.
function moveFocus(event, controls) {
  const at = controls.indexOf(event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: controls.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  controls[to]?.focus();
}

function setOptionalArguments(areShown) {
  const optional = current.arguments.filter((argument) => argument.key).map((argument) => argument.name);
  change(() => (current.choice.hidden = new Set(areShown ? [] : optional)));
  byId("arguments").replaceChildren(...current.arguments.map((argument) => argumentRow(current, argument)));
}

byId("filters").oninput = filter;
byId("all").onchange = (event) => keep(listed, event.target.checked);
byId("kept").onchange = (event) => keep([current], event.target.checked);
byId("name").oninput = (event) => change(() => (current.choice.name = `${data.prefix}_${event.target.value}`));
byId("wording").oninput = (event) => change(() => (current.choice.wording = event.target.value));
byId("chosen-effect").onchange = (event) => change(() => (current.choice.effect = event.target.value));
byId("all-arguments").onclick = () => setOptionalArguments(true);
byId("required-arguments").onclick = () => setOptionalArguments(false);
byId("undo").onclick = () => {
  change(() => (current.choice = { ...firstChoice(current), kept: current.choice.kept }));
  open(current);
};
byId("by-cost").onclick = () => {
  byId("by-cost").ariaSort = byId("by-cost").ariaSort === "descending" ? "none" : "descending";
  filter();
};
byId("back").onclick = close;
byId("download").onclick = download;
byId("done").onclick = () => byId("next").close();
byId("chart").onkeydown = (event) => moveFocus(event, chart.map((toolset) => toolset.button));
byId("rows").onkeydown = (event) => {
  if (event.key === "Enter") open(current);
  moveFocus(event, listed.map((tool) => tool.view.box));
};
byId("search").onkeydown = (event) => {
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  listed[0]?.view.box.focus();
};
byId("detail").onkeydown = (event) => {
  if (event.key === "Escape") close();
};
document.onkeydown = (event) => {
  if (event.key !== "/" || event.target.matches("textarea, input:not([type=checkbox])")) return;
  event.preventDefault();
  document.body.classList.remove("opened");
  byId("search").select();
};
window.onbeforeunload = (event) => {
  if (overlay() !== downloaded) event.preventDefault();
};

function start() {
  document.title = `${data.title}: tools`;
  byId("title").textContent = data.title;
  byId("document").textContent = data.document + (data.leftOut > 0 ? `, less ${count(data.leftOut, "operation")} already left out` : "");
  byId("all-tools").textContent = `of ${count(tools.length, "tool")}`;
  byId("all-tokens").textContent = `of ${count(firstTokens, "token")}`;
  byId("prefix").textContent = `${data.prefix}_`;
  byId("command").textContent = data.command;
  byId("toolset").append(...[...toolsets.keys()].map((name) => new Option(name)));
  const kinds = new Set(data.findings.filter((finding) => finding.tool).map((finding) => finding.kind));
  byId("finding").append(...[...kinds].map((kind) => new Option(kind)));
  const notes = data.findings.filter((finding) => !finding.tool).map((finding) => findingItem(finding, `${finding.message}.`));
  notes.push(...data.warnings.map((warning) => element("li", {}, warning)));
  byId("notes").replaceChildren(...notes);
  byId("notes-summary").textContent = `${count(notes.length, "note")} on the document`;
  byId("notes-summary").parentElement.hidden = notes.length === 0;
  chart.forEach(addBar);
  tools.forEach(addRow);
  select(current);
  change(filter);
}

start();
