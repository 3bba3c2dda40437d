import type { JsonObject } from '@/lib/base/json';

export type SampleCall = { name: string; runByAgent: boolean; requireTicket: boolean; arguments: JsonObject };

export type Snippet = { label: string; language: 'sh' | 'ts' | 'python' | 'json'; code: string };

/** Ways for an agent to call one operation, by kind of client. A key is never in them. */
export function snippetsFor(url: string, call: SampleCall): Record<string, Snippet[]> {
  return {
    curl: [{ label: 'Propose, and wait a minute for approval', language: 'sh', code: curl(url, call) }],
    TypeScript: [
      { label: 'Install', language: 'sh', code: `npm install ${shellWord(`${url}/api/v1/sdk.tgz`)}` },
      { label: 'agent.mts', language: 'ts', code: typeScript(url, call) },
    ],
    Python: [{ label: 'agent.py', language: 'python', code: python(url, call) }],
    MCP: [
      mcp('Over HTTP', { type: 'http', url: `${url}/api/mcp`, headers: { Authorization: 'Bearer YOUR_KEY' } }),
      mcp('Over stdio', { command: 'countersign', args: ['mcp', '--url', url], env: { COUNTERSIGN_KEY: 'YOUR_KEY' } }),
    ],
  };
}

function intent({ requireTicket }: SampleCall): JsonObject {
  return { reason: 'Trying the gate', ...(requireTicket && { ticket: 'TICKET-1' }) };
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function curl(url: string, call: SampleCall): string {
  const body = {
    operation: call.name,
    arguments: call.arguments,
    ...intent(call),
    ...(!call.runByAgent && { executeOnApproval: true }),
  };
  return [
    `curl --fail-with-body ${shellWord(`${url}/api/v1/proposals?wait=60`)}`,
    '-H "Authorization: Bearer $COUNTERSIGN_KEY"',
    "-H 'Content-Type: application/json'",
    `-d ${shellWord(JSON.stringify(body))}`,
  ].join(' \\\n  ');
}

function typeScript(url: string, call: SampleCall): string {
  const name = JSON.stringify(call.name);
  const given = Object.entries(intent(call)).map(([field, value]) => `  ${field}: ${JSON.stringify(value)},\n`);
  const options = `{\n${given.join('')}  onPending: ({ reviewUrl }) => console.log("Waiting for", reviewUrl),\n}`;
  const use = call.runByAgent
    ? `const guarded = gate.guard(${name}, async (approved) => {
  // Do the work here. It runs once, after approval.
  return { done: approved };
});
const result = await guarded(args, ${options});`
    : `const { result } = await gate.run(${name}, args, ${options});`;
  return `import { Countersign } from "countersign-sdk";

const gate = new Countersign({ url: ${JSON.stringify(url)} });
const args = ${JSON.stringify(call.arguments, null, 2)};

${use}
console.log(result);`;
}

function python(url: string, call: SampleCall): string {
  const fields = { operation: call.name, ...intent(call) };
  const literals = Object.entries(fields).map(([field, value]) => `    "${field}": ${JSON.stringify(value)},\n`);
  // In a raw string, JSON needs no escapes but this one, which keeps a quote from ending it.
  const args = JSON.stringify(call.arguments).replaceAll("'", '\\u0027');
  const finish = call.runByAgent
    ? `path = f"/proposals/{proposal['id']}"
permitted = call(path + "/execute?wait=60", {"actionHash": proposal["actionHash"]})
result = {"done": permitted["action"]["arguments"]}  # Do the work here, with these arguments.
proposal = call(path + "/outcome", {"status": "succeeded", "result": result})
`
    : '';
  const waiting = call.runByAgent
    ? 'proposal["status"] == "pending"'
    : '(proposal["execution"] or proposal)["status"] in ("pending", "approved", "queued", "running")';
  return `import json, os, sys, urllib.error, urllib.request, uuid

def call(path, body=None):
    request = urllib.request.Request(
        ${JSON.stringify(`${url}/api/v1`)} + path,
        data=body and json.dumps(body).encode(),
        headers={
            "Authorization": "Bearer " + os.environ["COUNTERSIGN_KEY"],
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid.uuid4()),
        },
    )
    try:
        return json.load(urllib.request.urlopen(request))
    except urllib.error.HTTPError as refusal:
        sys.exit(json.load(refusal)["detail"])

proposal = call("/proposals", {
${literals.join('')}    "arguments": json.loads(r'${args}'),${call.runByAgent ? '' : '\n    "executeOnApproval": True,'}
})
print("Review it at", proposal["reviewUrl"])
while ${waiting}:
    proposal = call(f"/proposals/{proposal['id']}?wait=60")
${finish}print(proposal["ended"] or proposal["execution"])`;
}

function mcp(label: string, server: JsonObject): Snippet {
  return { label, language: 'json', code: JSON.stringify({ mcpServers: { countersign: server } }, null, 2) };
}
