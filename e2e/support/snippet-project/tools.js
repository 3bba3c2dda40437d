// With its neighbours, the parts of a reader's own project that the manual's snippets import.
const used = new Set();

export async function deployService({ service }) {
  return `Deployed ${service}`;
}

export function recordOnce(id) {
  return !used.has(id) && Boolean(used.add(id));
}
