import { onTestFinished } from 'vitest';
import { openScene } from './open-scene';
import type { WorkspaceFile } from './workspace';

export type { Scene } from './open-scene';

/** A scene that lasts as long as the test. A concurrent test passes its own `onTestFinished`. */
export async function setUp(change?: (file: WorkspaceFile) => unknown, finished = onTestFinished) {
  const scene = await openScene(change);
  finished(scene.target.stop);
  return scene;
}
