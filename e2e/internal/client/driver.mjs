// Drives an official TypeScript client. Its argument says which, and where to connect.
// It reads one command a line and writes one reply a line; typescript.go has their shapes.
import { createInterface } from "node:readline";

const { library, server } = JSON.parse(process.argv[1]);
const modern = library === "client";
const load = (v2, v1) => import(`@modelcontextprotocol/${library}${modern ? v2 : v1}`);
const { Client } = await load("", "/client/index.js");
const { StdioClientTransport } = await load("/stdio", "/client/stdio.js");
const { StreamableHTTPClientTransport } = await load("", "/client/streamableHttp.js");
const elicit = modern ? "elicitation/create" : (await load("", "/types.js")).ElicitRequestSchema;

const client = new Client(
  { name: "e2e", version: "0" },
  { capabilities: { elicitation: { form: {} } }, ...(modern && { versionNegotiation: { mode: "auto" } }) },
);
let answer, questions, controller;
client.setRequestHandler(elicit, ({ params }) => {
  questions.push(params.message);
  return answer === "accept" ? { action: answer, content: { confirm: true } } : { action: answer };
});
await client.connect(
  server.url
    ? new StreamableHTTPClientTransport(new URL(server.url))
    : new StdioClientTransport({ ...server, env: process.env }),
);

// The clients' own timeout would cancel a call as an abort does.
const options = () => ({ signal: controller.signal, timeout: 3_600_000 });
const methods = {
  revision: () => client.getNegotiatedProtocolVersion(),
  list: () => client.listTools(),
  call: (params) => (modern ? client.callTool(params, options()) : client.callTool(params, undefined, options())),
};
const reply = (outcome) => console.log(JSON.stringify({ ...outcome, questions }));

for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  if (command.method === "abort") {
    controller.abort();
    continue;
  }
  answer = command.answer;
  questions = [];
  controller = new AbortController();
  Promise.try(methods[command.method], command.params).then(
    (result) => reply({ result }),
    (error) => reply({ error: String(error) }),
  );
}
await client.close();
