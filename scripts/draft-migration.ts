// Prints the SQL that a change to the Prisma schema needs, as the start of a new migration.
import { schemaDrift } from './schema-drift';

for (const statement of await schemaDrift()) console.log(`${statement};\n`);
