import { writeFileSync } from 'node:fs';
import * as z from 'zod';
import { configSchema } from '../../model/config';
import { jsonFile } from '../../model/json';
import { verdictSchema } from '../../model/verdict';
import { packageFile } from '../../project/package-files';

// As input: defaults are optional in the config, and a later release may add keys to the verdict.
for (const [file, schema] of [
  ['schema.json', configSchema],
  ['verdict.schema.json', verdictSchema],
] as const)
  writeFileSync(packageFile(file), jsonFile(z.toJSONSchema(schema, { target: 'draft-7', io: 'input' })));
