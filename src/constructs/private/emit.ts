import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { Manifest, objectOf, Producer } from '../../manifests/manifest';
import { ClusterModel } from '../../model/types';

/** cdk8s calls `resolve` on any value that has it. Its own `Lazy` is found by `instanceof`, which fails under a second copy of cdk8s. */
class Deferred {
  constructor(private readonly produce: Producer<unknown>, private readonly model: () => ClusterModel) {}

  public resolve(): unknown {
    return this.produce(this.model());
  }
}

/** Creates those of the objects that `scope` does not have yet. Their bodies read the model at synthesis. */
export function emit(scope: Construct, manifests: readonly Manifest[], model: () => ClusterModel): void {
  for (const manifest of manifests.filter(({ id }) => !scope.node.tryFindChild(id))) {
    new ApiObject(scope, manifest.id, objectOf(manifest, (produce) => new Deferred(produce, model)));
  }
}
