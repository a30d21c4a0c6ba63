import { readFileSync } from 'fs';
import { join } from 'path';
import * as ts from 'typescript';
import { campus, imported } from '../commands/import/campus';

test('the app that import writes compiles', async () => {
  const { folder } = await imported(campus());
  const root = join(__dirname, '../..');
  const paths = { 'cdk8s-gpu-tenancy': [join(root, 'src/index.ts')], 'cdk8s': [join(root, 'node_modules/cdk8s')] };
  const { compilerOptions } = JSON.parse(readFileSync(join(folder, 'tsconfig.json'), 'utf8'));
  const options = {
    ...ts.convertCompilerOptionsFromJson(compilerOptions, folder).options,
    paths,
    types: ['node', 'jest'],
    typeRoots: [join(root, 'node_modules/@types')],
  };
  const files = ['main.ts', 'main.test.ts'].map((name) => join(folder, name));
  const program = ts.createProgram(files, options);
  expect(
    files
      .flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)))
      .map(({ messageText }) => messageText),
  ).toEqual([]);
});
