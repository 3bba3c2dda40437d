// Checks the canonical form against RFC 8785's vectors: each file in input/ must become its namesake in output/.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { program } from 'commander';
import { canonicalJson } from '@/lib/base/canonical';

const [folder] = program.name('npm run check:jcs --').argument('<folder>', 'holds input/ and output/').parse().args as [
  string,
];
const read = (side: string, name: string): Buffer => readFileSync(path.join(folder, side, name));

const names = readdirSync(path.join(folder, 'input'));
const wrong = names.filter(
  (name) => !read('output', name).equals(Buffer.from(canonicalJson(JSON.parse(read('input', name).toString())))),
);
for (const name of wrong) console.error(`${name} has the wrong canonical form`);
console.log(`JCS: ${names.length - wrong.length} passed, ${wrong.length} failed`);
if (wrong.length > 0 || names.length === 0) process.exitCode = 1;
