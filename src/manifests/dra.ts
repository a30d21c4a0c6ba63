import { Manifest } from './manifest';
import { inNamespace, TenantScope } from './tenant-scope';
import { grantedUnits } from '../model/holdings';
import { claimTemplateName, deviceClassName } from '../model/names';
import { ClusterSettings, PoolModel } from '../model/types';
import { Unit, unitsOf } from '../model/units';
import { deviceSelector } from '../nvidia/dra-driver';

const API_VERSION = 'resource.k8s.io/v1';

/** The name of the one request in each claim template. */
const REQUEST = 'gpu';

const isDevice = ({ kind }: Unit): boolean => kind !== 'extra';

/** A class cannot select nodes. It is per pool so that quota is, and admission pins its pods to the pool. */
export function deviceClasses({ allocation }: ClusterSettings, pool: PoolModel): Manifest[] {
  return allocation !== 'DRA'
    ? []
    : unitsOf(pool)
        .filter(isDevice)
        .map((unit) => {
          const expression = deviceSelector(unit.kind === 'slice' ? unit.id : undefined);
          return {
            id: `DeviceClass-${unit.id}`,
            apiVersion: API_VERSION,
            kind: 'DeviceClass',
            name: deviceClassName(pool.name, unit.id),
            stage: 'guards',
            fields: { spec: () => ({ selectors: [{ cel: { expression } }] }) },
          };
        });
}

/** Each template claims one device; a pod lists it once for each device that it needs. */
export function claimTemplates(scope: TenantScope): Manifest[] {
  const { settings, holdings, namespace } = scope;
  return settings.allocation !== 'DRA'
    ? []
    : holdings.flatMap((holding) =>
        grantedUnits(holding, namespace)
          .filter(isDevice)
          .map((unit) => {
            const exactly = {
              deviceClassName: deviceClassName(holding.pool.name, unit.id),
              allocationMode: 'ExactCount',
              count: 1,
            };
            return inNamespace(
              scope,
              { apiVersion: API_VERSION, kind: 'ResourceClaimTemplate' },
              {
                id: `ClaimTemplate-${holding.pool.name}.${unit.id}`,
                name: claimTemplateName(namespace, holding.pool.name, unit.id),
                fields: {
                  spec: () => ({ metadata: {}, spec: { devices: { requests: [{ name: REQUEST, exactly }] } } }),
                },
              },
            );
          }),
      );
}
