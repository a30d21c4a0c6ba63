apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: ff95bc9ae45e3cc2
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-baseline
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || ['containers', 'initContainers', 'ephemeralContainers'].map(group, dyn(object.spec)[?group].orValue([]).map(c, c.image)) != ['containers', 'initContainers', 'ephemeralContainers'].map(group, dyn(oldObject.spec)[?group].orValue([]).map(c, c.image))
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
          - pods/ephemeralcontainers
        scope: "*"
  validations:
    - expression: "![variables.spec.?hostNetwork, variables.spec.?hostPID, variables.spec.?hostIPC].exists(on, on.orValue(false))"
      message: "[baseline] Pod Security's baseline applies here: remove hostNetwork, hostPID and hostIPC"
      reason: Forbidden
    - expression: "!variables.contexts.exists(s, s.?privileged.orValue(false))"
      message: "[baseline] Pod Security's baseline applies here: remove privileged: true"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?capabilities.?add.orValue([]).all(name, name in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'] || ('capability=' + name in variables.tokens)))
      message: "[baseline] Pod Security's baseline applies here: under capabilities.add keep only the default ones and the tenant's allowedCapabilities"
      reason: Forbidden
    - expression: "!variables.spec.?volumes.orValue([]).exists(v, has(v.hostPath))"
      message: "[baseline] Pod Security's baseline applies here: remove hostPath volumes"
      reason: Forbidden
    - expression: variables.containers.all(c, c.?ports.orValue([]).all(port, port.?hostPort.orValue(0) == 0))
      message: "[baseline] Pod Security's baseline applies here: remove hostPort"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?seccompProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost'])
      message: "[baseline] Pod Security's baseline applies here: set seccompProfile.type to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?appArmorProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost']) && variables.annotations.all(key, !key.startsWith('container.apparmor.security.beta.kubernetes.io/') || variables.annotations[key] in ['', 'runtime/default'] || variables.annotations[key].startsWith('localhost/'))
      message: "[baseline] Pod Security's baseline applies here: set the AppArmor profile to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.contexts.all(s, !has(s.seLinuxOptions) || (!has(s.seLinuxOptions.user) && !has(s.seLinuxOptions.role) && s.seLinuxOptions.?type.orValue('') in ['', 'container_init_t', 'container_kvm_t', 'container_t', 'container_engine_t']))
      message: "[baseline] Pod Security's baseline applies here: remove user, role and any type but a container's from seLinuxOptions"
      reason: Forbidden
    - expression: variables.contexts.all(s, s.?procMount.orValue('Default') == 'Default')
      message: "[baseline] Pod Security's baseline applies here: remove procMount"
      reason: Forbidden
    - expression: variables.spec.?securityContext.?sysctls.orValue([]).all(s, s.name in ['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ping_group_range', 'net.ipv4.tcp_syncookies', 'net.ipv4.ip_local_reserved_ports', 'net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_intvl', 'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_keepalive_time', 'net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'])
      message: "[baseline] Pod Security's baseline applies here: remove the unsafe sysctls"
      reason: Forbidden
    - expression: "!variables.contexts.exists(s, s.?windowsOptions.?hostProcess.orValue(false))"
      message: "[baseline] Pod Security's baseline applies here: remove hostProcess: true"
      reason: Forbidden
    - expression: variables.containers.all(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      message: "[baseline] Pod Security's baseline applies here: remove host from probes and lifecycle hooks"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec)
      name: spec
    - expression: dyn(object.metadata).?annotations.orValue({})
      name: annotations
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([]) + variables.spec.?ephemeralContainers.orValue([])
      name: containers
    - expression: ([variables.spec] + variables.containers).map(holder, holder.?securityContext.orValue({}))
      name: contexts
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 784c29c77891342f
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-bindings
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods/binding
          - bindings
        scope: "*"
  paramKind:
    apiVersion: v1
    kind: ResourceQuota
  validations:
    - expression: request.userInfo.username == 'system:kube-scheduler' || authorizer.group('').resource('pods').subresource('binding').check('create').allowed() || authorizer.group('').resource('bindings').check('create').allowed()
      message: "[binding] a binding would put a pod on any node, so only cluster-wide schedulers may create one; let the scheduler place the pod"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 86acfc8676b69a1e
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-claims
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - resourceclaimtemplates
        scope: "*"
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - resourceclaims
        scope: "*"
  validations:
    - expression: oldObject != null || variables.alternatives.all(choices, choices.all(r, !r.?adminAccess.orValue(false) && (('device-class=' + r.deviceClassName in variables.tokens) || (r.deviceClassName.endsWith('.gpu-tenancy') && variables.byPlatform))))
      message: "[device-claim] a claim of your own could go round the grant; remove adminAccess and name only the tenant's allowedDeviceClasses, and get GPUs as place() does"
      reason: Forbidden
    - expression: oldObject == null || !variables.alternatives.exists(choices, choices.exists(r, r.deviceClassName.endsWith('.gpu-tenancy'))) || ['update', 'patch'].exists(verb, authorizer.group('resource.k8s.io').resource('resourceclaims').check(verb).allowed())
      message: "[device-claim] this claim counts a GPU against the grant for as long as its pod runs; leave it as it is, and delete the pod to free the GPU"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec).?spec.orValue(object.spec).?devices.?requests.orValue([])
      name: requests
    - expression: "variables.requests.map(r, has(r.firstAvailable) ? r.firstAvailable : dyn([r.?exactly.orValue(r)]))"
      name: alternatives
    - expression: request.userInfo.username == 'system:serviceaccount:kube-system:resource-claim-controller' || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      name: byPlatform
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a4e9f7fa2eacaeb9
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-managed-objects
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/stage
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - configmaps
          - limitranges
          - resourcequotas
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - networkpolicies
        scope: "*"
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - rolebindings
        scope: "*"
      - apiGroups:
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - resourceclaimtemplates
        scope: "*"
      - apiGroups:
          - kueue.x-k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - localqueues
        scope: "*"
  validations:
    - expression: (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      message: "[managed-object] objects labelled gpu-tenancy/stage belong to the platform; write one of your own without that label, or ask for a change to the declaration"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 2b0398a4dbb0ffa7
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-namespaces
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: dyn(object.metadata).?labels != dyn(oldObject.metadata).?labels || dyn(object.metadata).?annotations != dyn(oldObject.metadata).?annotations
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - namespaces
          - namespaces/status
          - namespaces/finalize
        scope: "*"
  validations:
    - expression: authorizer.group('').resource('namespaces').check('patch').allowed() || authorizer.group('').resource('namespaces').check('update').allowed()
      message: "[namespace] a Namespace's labels and annotations carry its grants; ask the platform for namespaceLabels"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 4d7e3bace4d5ceca
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-network-policies
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || object.spec != oldObject.spec
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - networkpolicies
        scope: "*"
  validations:
    - expression: "variables.byPlatform || dyn(object.spec).?ingress.orValue([]).all(rule, has(rule.from) && rule.from.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.ingress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.ingress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] policies add up, so this would widen the tenant's ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] policies add up, so this would widen the tenant\\'s ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.ingress.map(o, [o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
      reason: Forbidden
    - expression: "variables.byPlatform || dyn(object.spec).?egress.orValue([]).all(rule, has(rule.to) && rule.to.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.egress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.egress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] policies add up, so this would widen the tenant's egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] policies add up, so this would widen the tenant\\'s egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.egress.map(o, [o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
      reason: Forbidden
  variables:
    - expression: (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      name: byPlatform
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/ingress'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: ingress
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/egress'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: egress
    - expression: "['0000', '0001', '0010', '0011', '0100', '0101', '0110', '0111', '1000', '1001', '1010', '1011', '1100', '1101', '1110', '1111']"
      name: nibbles
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 5a9c4c0800309ff0
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-nodes
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "'system:nodes' in request.userInfo.groups"
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - nodes
          - nodes/status
        scope: "*"
  validations:
    - expression: "['gpu-tenancy/pool', 'nvidia.com/device-plugin.config', 'nvidia.com/gpu.workload.config', 'nvidia.com/mig.config'].all(key, dyn(object.metadata).?labels[?key] == dyn(oldObject.metadata).?labels[?key]) && dyn(object).?spec.?taints.orValue([]).filter(t, t.key in ['gpu-tenancy/pool']) == dyn(oldObject).?spec.?taints.orValue([]).filter(t, t.key in ['gpu-tenancy/pool'])"
      message: "[node-labels] a node cannot change its own pool or GPU configuration; change the declaration, or label the node as a cluster admin"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: b61babf088f7948c
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pod-updates
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: object.spec != oldObject.spec || dyn(object.metadata).?annotations != dyn(oldObject.metadata).?annotations
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - pods
          - pods/ephemeralcontainers
          - pods/status
        scope: "*"
  validations:
    - expression: "variables.newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components']) || (variables.gated ? variables.pools : variables.pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))"
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components"
      reason: Forbidden
    - expression: variables.newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.judgePlacement || !('gpu-tenancy/pool' in variables.selector) || variables.pools.exists(p, p[0] == variables.selector['gpu-tenancy/pool']))
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(','))))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: variables.newContainers.all(c, !has(c.env) || c.env.all(e, !e.name.startsWith('NVIDIA_') || !(e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH']) || e.?value.orValue('') == 'void'))
      message: '[device-env] these variables select devices outside the quota; remove from env (or set to "void") NVIDIA_VISIBLE_DEVICES, NVIDIA_IMEX_CHANNELS, NVIDIA_MIG_CONFIG_DEVICES, NVIDIA_MIG_MONITOR_DEVICES, NVIDIA_GDS, NVIDIA_GDRCOPY, NVIDIA_MOFED, NVIDIA_NVSWITCH, and ask for GPUs under resources.limits'
      reason: Forbidden
    - expression: variables.newAnnotations.all(key, !key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') || ('annotation=' + key in variables.tokens))
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.newAnnotations.filter(key, key.matches('^(([^/]+\\\\.)?(cdi\\\\.k8s\\\\.io|nri\\\\.io|noderesource\\\\.dev)|devices\\\\.gke\\\\.io)([/]|$)|^io\\\\.katacontainers\\\\.|^io\\\\.kubernetes\\\\.cri-o\\\\.')).join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks go round network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
  variables:
    - expression: dyn(object.spec)
      name: spec
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([])
      name: containers
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: pools
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/') || r in ['rdma/hca']) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: asked
    - expression: variables.pools.filter(p, variables.asked.all(r, r in p[2].split(',')))
      name: offering
    - expression: variables.spec.?nodeSelector.orValue({})
      name: selector
    - expression: variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      name: terms
    - expression: variables.pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.selector && variables.selector[label[0]] == label[1]) || (size(variables.terms) > 0 && variables.terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: pinned
    - expression: variables.pinned.filter(p, variables.asked.all(r, r in p[2].split(','))) + variables.offering.filter(p, size(variables.asked) == 0 && ('home=' + p[0] in variables.tokens)) + variables.offering.filter(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      name: suggested
    - expression: dyn(oldObject.spec)
      name: old
    - expression: has(variables.spec.schedulingGates)
      name: gated
    - expression: has(variables.old.schedulingGates) && !variables.gated
      name: judgePlacement
    - expression: variables.spec.?tolerations.orValue([]).filter(t, variables.judgePlacement || !(t in variables.old.?tolerations.orValue([])))
      name: newTolerations
    - expression: variables.spec.?ephemeralContainers.orValue([]).filter(c, !(c in variables.old.?ephemeralContainers.orValue([])))
      name: newContainers
    - expression: dyn(object.metadata).?annotations.orValue({}) .filter(key, dyn(oldObject.metadata).?annotations[?key] != optional.of(object.metadata.annotations[key]))
      name: newAnnotations
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 64d0279044368e01
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pods
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
        scope: "*"
  paramKind:
    apiVersion: v1
    kind: ResourceQuota
  validations:
    - expression: "!has(variables.spec.nodeName)"
      message: "[node-name] nodeName goes round the scheduler and every taint; remove it, or use nodeSelector: {kubernetes.io/hostname: <node>}"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) > 0
      message: "[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for"
      messageExpression: "'[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for' + '; ask only for those of one pool: ' + variables.pools.map(p, p[0] + ' has [' + p[2] + ']').join(', ')"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) == 0 || variables.offering.exists(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!has(variables.spec.resourceClaims) || size(variables.tokens.filter(token, token.startsWith('device-class=')).map(token, token.substring(13))) > 0"
      message: "[pod-claim] this cluster hands out GPUs as resources, not claims; remove resourceClaims, or ask the platform for allowedDeviceClasses"
      reason: Forbidden
    - expression: "variables.newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components']) || (variables.gated ? variables.pools : variables.pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))"
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components"
      reason: Forbidden
    - expression: variables.newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.judgePlacement || !('gpu-tenancy/pool' in variables.selector) || variables.pools.exists(p, p[0] == variables.selector['gpu-tenancy/pool']))
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(','))))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must be pinned to a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: variables.newContainers.all(c, !has(c.env) || c.env.all(e, !e.name.startsWith('NVIDIA_') || !(e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH']) || e.?value.orValue('') == 'void'))
      message: '[device-env] these variables select devices outside the quota; remove from env (or set to "void") NVIDIA_VISIBLE_DEVICES, NVIDIA_IMEX_CHANNELS, NVIDIA_MIG_CONFIG_DEVICES, NVIDIA_MIG_MONITOR_DEVICES, NVIDIA_GDS, NVIDIA_GDRCOPY, NVIDIA_MOFED, NVIDIA_NVSWITCH, and ask for GPUs under resources.limits'
      reason: Forbidden
    - expression: variables.newAnnotations.all(key, !key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') || ('annotation=' + key in variables.tokens))
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.newAnnotations.filter(key, key.matches('^(([^/]+\\\\.)?(cdi\\\\.k8s\\\\.io|nri\\\\.io|noderesource\\\\.dev)|devices\\\\.gke\\\\.io)([/]|$)|^io\\\\.katacontainers\\\\.|^io\\\\.kubernetes\\\\.cri-o\\\\.')).join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks go round network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: "!has(variables.spec.priorityClassName) || variables.spec.priorityClassName in [] || ('priority-class=' + variables.spec.priorityClassName in variables.tokens) || variables.pools.exists(p, p[4] == variables.spec.priorityClassName)"
      message: "[priority-class] a priority class can preempt neighbours; remove priorityClassName, or ask the platform to list it in allowedPriorityClasses (defaultPriorityClass, if the cluster set it)"
      reason: Forbidden
    - expression: "!has(variables.spec.runtimeClassName) || variables.spec.runtimeClassName in ['nvidia'] || ('runtime-class=' + variables.spec.runtimeClassName in variables.tokens)"
      message: "[runtime-class] a runtime class can expose every GPU of a node; remove runtimeClassName, or ask the platform to list it in allowedRuntimeClasses"
      reason: Forbidden
    - expression: variables.spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) .all(term, !has(term.namespaceSelector) && term.?namespaces.orValue([]).all(name, name == request.namespace))
      message: "[anti-affinity] required anti-affinity against other namespaces shuts neighbours out of their nodes; remove namespaces and namespaceSelector from the term"
      reason: Forbidden
    - expression: variables.spec.?volumes.orValue([]).all(v, v.all(source, !(source in ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'fc', 'flexVolume', 'gcePersistentDisk', 'gitRepo', 'glusterfs', 'iscsi', 'nfs', 'portworxVolume', 'rbd', 'vsphereVolume']) || ('volume=' + source in variables.tokens)))
      message: "[node-volume] the node fetches inline awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, fc, flexVolume, gcePersistentDisk, gitRepo, glusterfs, iscsi, nfs, portworxVolume, rbd, vsphereVolume volumes itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes"
      reason: Forbidden
    - expression: variables.containers.all(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      message: "[probe-host] the kubelet would call that host from the node's network; remove host from every probe and lifecycle hook"
      reason: Forbidden
  variables:
    - expression: dyn(object.spec)
      name: spec
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([])
      name: containers
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: pools
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/') || r in ['rdma/hca']) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: asked
    - expression: variables.pools.filter(p, variables.asked.all(r, r in p[2].split(',')))
      name: offering
    - expression: variables.spec.?nodeSelector.orValue({})
      name: selector
    - expression: variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      name: terms
    - expression: variables.pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.selector && variables.selector[label[0]] == label[1]) || (size(variables.terms) > 0 && variables.terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: pinned
    - expression: variables.pinned.filter(p, variables.asked.all(r, r in p[2].split(','))) + variables.offering.filter(p, size(variables.asked) == 0 && ('home=' + p[0] in variables.tokens)) + variables.offering.filter(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      name: suggested
    - expression: has(variables.spec.schedulingGates)
      name: gated
    - expression: "!variables.gated"
      name: judgePlacement
    - expression: variables.spec.?tolerations.orValue([])
      name: newTolerations
    - expression: variables.containers
      name: newContainers
    - expression: dyn(object.metadata).?annotations.orValue({}).map(key, key)
      name: newAnnotations
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 71f4762a618b6f8c
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-services
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - services
        scope: "*"
  validations:
    - expression: "!variables.exposesMore || ((variables.spec.type != 'NodePort' || ('node-ports' in variables.tokens)) && (variables.spec.type != 'LoadBalancer' || ('load-balancers' in variables.tokens)))"
      message: "[node-port] this Service would take traffic on every node; set type: ClusterIP, or ask the platform for allowNodePorts or allowLoadBalancers"
      reason: Forbidden
    - expression: variables.spec.?externalIPs.orValue([]).all(ip, ip in variables.old.?externalIPs.orValue([]) || ('external-ip=' + ip in variables.tokens))
      message: "[external-ip] an external IP captures the whole cluster's traffic to that address; remove externalIPs, or ask the platform for allowedExternalIps"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec)
      name: spec
    - expression: "oldObject == null ? dyn({}) : dyn(oldObject.spec)"
      name: old
    - expression: variables.spec.type != variables.old.?type.orValue('') || variables.spec.?ports.orValue([]).exists(port, !variables.old.?ports.orValue([]).exists(was, was.?nodePort == port.?nodePort && was.port == port.port))
      name: exposesMore
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 4621488fc824a18d
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-pods
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "(oldObject == null && has(object.spec.nodeName)) || dyn(object.spec).?tolerations.orValue([]).exists(t, (has(t.key) ? t.key in ['gpu-tenancy/pool'] : t.?effect.orValue('NoSchedule') == 'NoSchedule') && (oldObject == null || !(t in dyn(oldObject.spec).?tolerations.orValue([]))))"
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
        scope: "*"
  validations:
    - expression: "!variables.containers.exists(c, c.?resources.?limits.orValue({}).exists(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/')) && c.resources.limits[r] != '0'))"
      message: "[unmanaged-gpu] this pod could take a pool's GPUs, and its namespace has no grant; remove nodeName and any toleration of a pool, declare the namespace as a GpuTenant, or list it in systemNamespaces"
      reason: Forbidden
  variables:
    - expression: dyn(object.spec)
      name: spec
    - expression: variables.spec.containers + variables.spec.?initContainers.orValue([])
      name: containers
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 11aef0326ac5d57b
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-tolerations
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "dyn(object.spec).?tolerations.orValue([]).exists(t, (has(t.key) ? t.key in ['gpu-tenancy/pool'] : t.?effect.orValue('NoSchedule') == 'NoSchedule') && (oldObject == null || !(t in dyn(oldObject.spec).?tolerations.orValue([]))))"
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
        scope: "*"
  validations:
    - expression: dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind in ['DaemonSet', 'Node'])
      message: "[unmanaged-toleration] this pod can land on a tenant's nodes; unless it is a node agent, remove its keyless toleration or its toleration of a pool"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: cad561d8edf1a8cb
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-baseline
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/baseline
          operator: In
          values:
            - deny
    objectSelector: {}
  policyName: gpu-tenancy-baseline
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a6270601675e3af5
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-bindings
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Deny
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-bindings
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 929f320d70edf1e4
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-claims
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-claims
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 2b152245dd44267f
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-managed-objects
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-managed-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 641073d33af8fede
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-namespaces
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
  policyName: gpu-tenancy-namespaces
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a9edefe187aaec65
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-network-policies
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-network-policies
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 51dcfc2e4fae217a
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-nodes
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
  policyName: gpu-tenancy-nodes
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 954542332262d550
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pod-updates
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-pod-updates
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: caf26366776768ab
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pods
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Deny
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-pods
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 32d863624132d9aa
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-services
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: NotIn
          values:
            - audit
            - "off"
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-services
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 2db2d2840b2f7a40
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-pods
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: DoesNotExist
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - gpu-operator
            - kube-system
    objectSelector: {}
  policyName: gpu-tenancy-unmanaged-pods
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 0a5d7316abe0d6f5
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-unmanaged-tolerations
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: DoesNotExist
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - gpu-operator
            - kube-system
    objectSelector: {}
  policyName: gpu-tenancy-unmanaged-tolerations
  validationActions:
    - Warn
    - Audit
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
      namespace|search||TCP-8443-8443||
    gpu-tenancy/pools: |-
      dev|gpu-tenancy/pool=dev|nvidia.com/gpu.shared|nvidia.com/gpu.shared|||gpu-tenancy/pool=dev=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"dev"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"dev","effect":"NoSchedule"}]}
      spare|gpu-tenancy/pool=spare|nvidia.com/gpu||gpu-tenancy-pool-spare||gpu-tenancy/pool=spare=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"spare"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"spare","effect":"NoSchedule"}],"priorityClassName":"gpu-tenancy-pool-spare"}
      training|gpu-tenancy/pool=training|nvidia.com/gpu||gpu-tenancy-pool-training||gpu-tenancy/pool=training=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"training"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"training","effect":"NoSchedule"}],"priorityClassName":"gpu-tenancy-pool-training"}
    gpu-tenancy/rules: |-
      runtime-class=gpu-tenancy-pool-dev
      runtime-class=gpu-tenancy-pool-spare
      runtime-class=gpu-tenancy-pool-training
      node-ports
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: ads
    kubernetes.io/metadata.name: ads
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
  name: ads
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
    gpu-tenancy/pools: fraud|gpu-tenancy/pool=fraud|nvidia.com/gpu||||gpu-tenancy/pool=fraud=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"fraud"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"fraud","effect":"NoSchedule"}]}
    gpu-tenancy/rules: |-
      confined
      home=fraud
      runtime-class=gpu-tenancy-pool-fraud
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: fraud
    kubernetes.io/metadata.name: fraud
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: fraud
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|lab-dev||||
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
    gpu-tenancy/ingress: namespace|lab-dev||||
    gpu-tenancy/pools: training|gpu-tenancy/pool=training|nvidia.com/gpu||||gpu-tenancy/pool=training=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"training"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"training","effect":"NoSchedule"}]}
    gpu-tenancy/rules: |-
      runtime-class=gpu-tenancy-pool-training
      capability=IPC_LOCK
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/baseline: deny
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: lab
    kubernetes.io/metadata.name: lab
    pod-security.kubernetes.io/enforce: privileged
  name: lab
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|lab||||
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
    gpu-tenancy/ingress: namespace|lab||||
    gpu-tenancy/pools: training|gpu-tenancy/pool=training|nvidia.com/gpu||||gpu-tenancy/pool=training=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"training"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"training","effect":"NoSchedule"}]}
    gpu-tenancy/rules: |-
      runtime-class=gpu-tenancy-pool-training
      capability=IPC_LOCK
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/baseline: deny
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: lab
    kubernetes.io/metadata.name: lab-dev
    pod-security.kubernetes.io/enforce: privileged
  name: lab-dev
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      cidr|0.0.0.0/0|10.0.0.0/8,100.64.0.0/10,168.63.129.16/32,169.254.0.0/16,172.16.0.0/12,192.168.0.0/16,198.18.0.0/15,240.0.0.0/4|TCP-443-443|4:|4:00001010,4:0110010001,4:10101000001111111000000100010000,4:1010100111111110,4:101011000001,4:1100000010101000,4:110001100001001,4:1111
      cidr|::/0|fc00::/7,fe80::/10|TCP-443-443|6:|6:1111110,6:1111111010
      namespace|kube-system|k8s-app=kube-dns|TCP-53-53,UDP-53-53||
    gpu-tenancy/ingress: namespace|ads||TCP-8443-8443||
    gpu-tenancy/pools: |-
      training|gpu-tenancy/pool=training|nvidia.com/gpu,rdma/hca||gpu-tenancy-pool-training||gpu-tenancy/pool=training=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"training"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"training","effect":"NoSchedule"}],"priorityClassName":"gpu-tenancy-pool-training"}
      dev|gpu-tenancy/pool=dev|nvidia.com/gpu.shared|nvidia.com/gpu.shared|||gpu-tenancy/pool=dev=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"dev"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"dev","effect":"NoSchedule"}]}
      inference|gpu-tenancy/pool=inference|nvidia.com/mig-1g.10gb||||gpu-tenancy/pool=inference=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"inference"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"inference","effect":"NoSchedule"}]}
      spare|gpu-tenancy/pool=spare|nvidia.com/gpu||gpu-tenancy-pool-spare||gpu-tenancy/pool=spare=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"spare"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"spare","effect":"NoSchedule"}],"priorityClassName":"gpu-tenancy-pool-spare"}
    gpu-tenancy/rules: |-
      runtime-class=gpu-tenancy-pool-training
      runtime-class=gpu-tenancy-pool-dev
      runtime-class=gpu-tenancy-pool-inference
      runtime-class=gpu-tenancy-pool-spare
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: search
    kubernetes.io/metadata.name: search
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: search
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: cluster
    gpu-tenancy/stage: guards
  name: gpu-tenancy-cluster
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"company","kubernetesVersion":"1.34","gpuStack":"OPERATOR","allocation":"DEVICE_PLUGIN","operatorNamespace":"gpu-operator","recordNamespace":"gpu-operator","operator":{"operator":{},"driver":{},"toolkit":{},"driverPreinstalled":false,"toolkitPreinstalled":false,"rebootForMig":false,"cdi":true},"openShift":false,"nodeLabelPrefix":"gpu-tenancy","nodeTaintPrefix":"gpu-tenancy","enforcement":"DENY","mutation":false,"poolRuntimeHandler":"runc","systemNamespaces":["gpu-operator","kube-system"],"reservedTaints":[],"priorityClasses":[],"runtimeClasses":[],"dns":[{"peer":{"kind":"namespace","name":"kube-system","podLabels":{"k8s-app":"kube-dns"}},"ports":[{"protocol":"TCP","port":53},{"protocol":"UDP","port":53}]}],"monitoring":{"namespace":"gpu-operator","runbookUrl":"docs/monitoring.md","disabledAlerts":[],"idleMinutes":120,"residueMib":256,"refusalBurst":20}},"status":{"isolation":"enforced","toolkitHardening":"set"}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-dcgm-metrics
  namespace: gpu-operator
data:
  dcgm-metrics.csv: |
    DCGM_EXP_XID_ERRORS_COUNT, gauge, DCGM field DCGM_EXP_XID_ERRORS_COUNT.
    DCGM_FI_DEV_CORRECTABLE_REMAPPED_ROWS, counter, DCGM field DCGM_FI_DEV_CORRECTABLE_REMAPPED_ROWS.
    DCGM_FI_DEV_DEC_UTIL, gauge, DCGM field DCGM_FI_DEV_DEC_UTIL.
    DCGM_FI_DEV_ECC_DBE_VOL_TOTAL, counter, DCGM field DCGM_FI_DEV_ECC_DBE_VOL_TOTAL.
    DCGM_FI_DEV_ECC_SBE_VOL_TOTAL, counter, DCGM field DCGM_FI_DEV_ECC_SBE_VOL_TOTAL.
    DCGM_FI_DEV_ENC_UTIL, gauge, DCGM field DCGM_FI_DEV_ENC_UTIL.
    DCGM_FI_DEV_FB_FREE, gauge, DCGM field DCGM_FI_DEV_FB_FREE.
    DCGM_FI_DEV_FB_RESERVED, gauge, DCGM field DCGM_FI_DEV_FB_RESERVED.
    DCGM_FI_DEV_FB_USED, gauge, DCGM field DCGM_FI_DEV_FB_USED.
    DCGM_FI_DEV_GPU_TEMP, gauge, DCGM field DCGM_FI_DEV_GPU_TEMP.
    DCGM_FI_DEV_GPU_UTIL, gauge, DCGM field DCGM_FI_DEV_GPU_UTIL.
    DCGM_FI_DEV_MEMORY_TEMP, gauge, DCGM field DCGM_FI_DEV_MEMORY_TEMP.
    DCGM_FI_DEV_MEM_CLOCK, gauge, DCGM field DCGM_FI_DEV_MEM_CLOCK.
    DCGM_FI_DEV_MEM_COPY_UTIL, gauge, DCGM field DCGM_FI_DEV_MEM_COPY_UTIL.
    DCGM_FI_DEV_NVLINK_BANDWIDTH_TOTAL, counter, DCGM field DCGM_FI_DEV_NVLINK_BANDWIDTH_TOTAL.
    DCGM_FI_DEV_PCIE_REPLAY_COUNTER, counter, DCGM field DCGM_FI_DEV_PCIE_REPLAY_COUNTER.
    DCGM_FI_DEV_POWER_USAGE, gauge, DCGM field DCGM_FI_DEV_POWER_USAGE.
    DCGM_FI_DEV_ROW_REMAP_FAILURE, gauge, DCGM field DCGM_FI_DEV_ROW_REMAP_FAILURE.
    DCGM_FI_DEV_SM_CLOCK, gauge, DCGM field DCGM_FI_DEV_SM_CLOCK.
    DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION, counter, DCGM field DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION.
    DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS, counter, DCGM field DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS.
    DCGM_FI_DEV_VGPU_LICENSE_STATUS, gauge, DCGM field DCGM_FI_DEV_VGPU_LICENSE_STATUS.
    DCGM_FI_DEV_XID_ERRORS, gauge, DCGM field DCGM_FI_DEV_XID_ERRORS.
    DCGM_FI_DRIVER_VERSION, label, DCGM field DCGM_FI_DRIVER_VERSION.
    DCGM_FI_PROF_DRAM_ACTIVE, gauge, DCGM field DCGM_FI_PROF_DRAM_ACTIVE.
    DCGM_FI_PROF_GR_ENGINE_ACTIVE, gauge, DCGM field DCGM_FI_PROF_GR_ENGINE_ACTIVE.
    DCGM_FI_PROF_PCIE_RX_BYTES, gauge, DCGM field DCGM_FI_PROF_PCIE_RX_BYTES.
    DCGM_FI_PROF_PCIE_TX_BYTES, gauge, DCGM field DCGM_FI_PROF_PCIE_TX_BYTES.
    DCGM_FI_PROF_PIPE_TENSOR_ACTIVE, gauge, DCGM field DCGM_FI_PROF_PIPE_TENSOR_ACTIVE.
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-device-plugin
  namespace: gpu-operator
data:
  mig-0e2c8f0449: |
    flags:
      migStrategy: mixed
    version: v1
  time-sliced-x2-632ba26733: |
    flags:
      migStrategy: none
    sharing:
      timeSlicing:
        failRequestsGreaterThanOne: true
        renameByDefault: true
        resources:
          - name: nvidia.com/gpu
            replicas: 2
    version: v1
  time-sliced-x4-e5d1b3a70f: |
    flags:
      migStrategy: none
    sharing:
      timeSlicing:
        failRequestsGreaterThanOne: true
        renameByDefault: true
        resources:
          - name: nvidia.com/gpu
            replicas: 4
    version: v1
  unshared: |
    flags:
      migStrategy: none
    version: v1
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-mig
  namespace: gpu-operator
data:
  config.yaml: |
    mig-configs:
      all-disabled:
        - devices: all
          mig-enabled: false
      layout-c5138c400a:
        - devices: all
          mig-devices:
            1g.10gb: 2
            2g.20gb: 1
            3g.40gb: 1
          mig-enabled: true
    version: v1
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-dev
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"dev","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"time-sliced","replicas":4},"retained":[{"kind":"time-sliced","replicas":2}],"nodes":{"kind":"provisioned","count":1}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-fraud
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"fraud","gpu":{"name":"H100-80GB","memoryGb":80,"productLabels":["NVIDIA-H100-80GB-HBM3","NVIDIA-H100-PCIe"],"mpsMaxReplicas":48,"mig":{"computeSlices":7,"memorySlices":8,"profiles":[{"name":"1g.10gb","computeSlices":1,"memorySlices":1,"maxInstances":7},{"name":"1g.10gb+me","computeSlices":1,"memorySlices":1,"maxInstances":1},{"name":"1g.20gb","computeSlices":1,"memorySlices":2,"maxInstances":4},{"name":"2g.20gb","computeSlices":2,"memorySlices":2,"maxInstances":3},{"name":"3g.40gb","computeSlices":3,"memorySlices":4,"maxInstances":2},{"name":"4g.40gb","computeSlices":4,"memorySlices":4,"maxInstances":1},{"name":"7g.80gb","computeSlices":7,"memorySlices":8,"maxInstances":1}]}},"gpusPerNode":8,"division":{"kind":"whole"},"nodes":{"kind":"named","names":["h100-1"]},"owner":"fraud"}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-inference
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"inference","gpu":{"name":"A100-80GB","memoryGb":80,"productLabels":["NVIDIA-A100-SXM4-80GB","NVIDIA-A100-80GB-PCIe"],"mpsMaxReplicas":48,"mig":{"computeSlices":7,"memorySlices":8,"profiles":[{"name":"1g.10gb","computeSlices":1,"memorySlices":1,"maxInstances":7},{"name":"1g.10gb+me","computeSlices":1,"memorySlices":1,"maxInstances":1},{"name":"1g.20gb","computeSlices":1,"memorySlices":2,"maxInstances":4},{"name":"2g.20gb","computeSlices":2,"memorySlices":2,"maxInstances":3},{"name":"3g.40gb","computeSlices":3,"memorySlices":4,"maxInstances":2},{"name":"4g.40gb","computeSlices":4,"memorySlices":4,"maxInstances":1},{"name":"7g.80gb","computeSlices":7,"memorySlices":8,"maxInstances":1}]}},"gpusPerNode":2,"division":{"kind":"mig","layouts":[{"1g.10gb":2,"2g.20gb":1,"3g.40gb":1}]},"nodes":{"kind":"named","names":["a100-1"]}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-spare
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"spare","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"whole"},"nodes":{"kind":"manifests","names":["spare-1"]}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-training
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"training","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"whole"},"nodes":{"kind":"named","names":["l4-1","l4-2"]},"extraResources":{"rdma/hca":2}}}'
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    kustomize.toolkit.fluxcd.io/prune: disabled
    kustomize.toolkit.fluxcd.io/ssa: merge
  labels:
    gpu-tenancy/pool: spare
    gpu-tenancy/stage: guards
    nvidia.com/device-plugin.config: unshared
  name: spare-1
spec:
  taints:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      value: spare
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-fraud
spec:
  rules:
    - labels:
        gpu-tenancy/pool: fraud
        nvidia.com/device-plugin.config: unshared
        nvidia.com/mig.config: all-disabled
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - h100-1
      name: gpu-tenancy-pool-fraud
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: fraud
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-inference
spec:
  rules:
    - labels:
        gpu-tenancy/pool: inference
        nvidia.com/device-plugin.config: mig-0e2c8f0449
        nvidia.com/mig.config: layout-c5138c400a
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - a100-1
      name: gpu-tenancy-pool-inference
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: inference
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-training
spec:
  rules:
    - labels:
        gpu-tenancy/pool: training
        nvidia.com/device-plugin.config: unshared
      matchFeatures:
        - feature: system.name
          matchExpressions:
            nodename:
              op: In
              value:
                - l4-1
                - l4-2
      name: gpu-tenancy-pool-training
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: training
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-spare
description: Counts a pod against its tenant's quota on pool spare.
preemptionPolicy: PreemptLowerPriority
value: 0
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-training
description: Counts a pod against its tenant's quota on pool training.
preemptionPolicy: PreemptLowerPriority
value: 0
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-dev
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: dev
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: dev
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-fraud
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: fraud
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: fraud
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-inference
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: inference
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: inference
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-spare
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: spare
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: spare
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
  name: gpu-tenancy-pool-training
handler: runc
scheduling:
  nodeSelector:
    gpu-tenancy/pool: training
  tolerations:
    - effect: NoSchedule
      key: gpu-tenancy/pool
      operator: Equal
      value: training
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-allow
  namespace: ads
spec:
  egress:
    - to:
        - podSelector: {}
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
    - ports:
        - port: 8443
          protocol: TCP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: search
  ingress:
    - from:
        - podSelector: {}
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-default-deny
  namespace: ads
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-allow
  namespace: fraud
spec:
  egress:
    - to:
        - podSelector: {}
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
  ingress:
    - from:
        - podSelector: {}
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-default-deny
  namespace: fraud
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-allow
  namespace: lab
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: lab-dev
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: lab-dev
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-default-deny
  namespace: lab
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev-allow
  namespace: lab-dev
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: lab
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: lab
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev-default-deny
  namespace: lab-dev
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-allow
  namespace: search
spec:
  egress:
    - to:
        - podSelector: {}
    - ports:
        - port: 443
          protocol: TCP
      to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 168.63.129.16/32
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 240.0.0.0/4
    - ports:
        - port: 443
          protocol: TCP
      to:
        - ipBlock:
            cidr: ::/0
            except:
              - fc00::/7
              - fe80::/10
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
          podSelector:
            matchLabels:
              k8s-app: kube-dns
  ingress:
    - from:
        - podSelector: {}
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ads
      ports:
        - port: 8443
          protocol: TCP
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-default-deny
  namespace: search
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: v1
kind: LimitRange
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-defaults
  namespace: search
spec:
  limits:
    - defaultRequest:
        cpu: 100m
        memory: 128Mi
      type: Container
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"ads","namespaces":["ads"],"trustDomain":"staff","isolation":"DEVICE","admins":{"groups":["ads"]},"podSecurity":"restricted","allowed":{"nodePorts":true},"egress":[{"peer":{"kind":"tenant","name":"search"},"ports":[{"protocol":"TCP","port":8443}]}],"grants":[{"pool":"dev","amounts":{"shares":8},"guaranteed":{},"isDefault":false},{"pool":"spare","amounts":{"gpus":2},"guaranteed":{},"isDefault":false},{"pool":"training","amounts":{"gpus":2},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-quota
  namespace: ads
spec:
  hard:
    requests.nvidia.com/gpu: "4"
    requests.nvidia.com/gpu.shared: "8"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-2g.20gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.rdma/hca: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads.spare
  namespace: ads
spec:
  hard:
    requests.nvidia.com/gpu: "2"
  scopeSelector:
    matchExpressions:
      - operator: In
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-spare
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads.training
  namespace: ads
spec:
  hard:
    requests.nvidia.com/gpu: "2"
    requests.rdma/hca: "0"
  scopeSelector:
    matchExpressions:
      - operator: In
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-training
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"fraud","namespaces":["fraud"],"isolation":"NODE","admins":{"groups":["fraud"]},"grants":[{"pool":"fraud","amounts":{"gpus":8},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-quota
  namespace: fraud
spec:
  hard:
    requests.nvidia.com/gpu: "8"
    requests.nvidia.com/gpu.shared: "0"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-2g.20gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"lab","namespaces":["lab","lab-dev"],"isolation":"DEVICE","admins":{"groups":["lab"]},"extraClusterRoles":["ray"],"allowed":{"capabilities":["IPC_LOCK"]},"grants":[{"pool":"training","amounts":{"gpus":4},"guaranteed":{},"split":{"lab":{"gpus":3},"lab-dev":{"gpus":1}},"isDefault":false}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-quota
  namespace: lab
spec:
  hard:
    requests.nvidia.com/gpu: "3"
    requests.nvidia.com/gpu.shared: "0"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-2g.20gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.rdma/hca: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev-quota
  namespace: lab-dev
spec:
  hard:
    requests.nvidia.com/gpu: "1"
    requests.nvidia.com/gpu.shared: "0"
    requests.nvidia.com/mig-1g.10gb: "0"
    requests.nvidia.com/mig-2g.20gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.rdma/hca: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"search","namespaces":["search"],"trustDomain":"staff","isolation":"DEVICE","admins":{"groups":["search"]},"viewers":{"groups":["auditors"]},"caps":{"requests.cpu":"64","requests.memory":"256Gi"},"defaultRequests":{"cpu":"100m","memory":"128Mi"},"egress":[{"peer":{"kind":"cidr","cidr":"0.0.0.0/0","except":["10.0.0.0/8","100.64.0.0/10","168.63.129.16/32","169.254.0.0/16","172.16.0.0/12","192.168.0.0/16","198.18.0.0/15","240.0.0.0/4"]},"ports":[{"protocol":"TCP","port":443}]},{"peer":{"kind":"cidr","cidr":"::/0","except":["fc00::/7","fe80::/10"]},"ports":[{"protocol":"TCP","port":443}]}],"grants":[{"pool":"dev","amounts":{"shares":8},"guaranteed":{},"isDefault":false},{"pool":"inference","amounts":{"1g.10gb":4},"guaranteed":{},"isDefault":false},{"pool":"spare","amounts":{"gpus":2},"guaranteed":{},"isDefault":false},{"pool":"training","amounts":{"gpus":2,"rdma/hca":1},"guaranteed":{},"isDefault":true}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-quota
  namespace: search
spec:
  hard:
    requests.cpu: "64"
    requests.memory: 256Gi
    requests.nvidia.com/gpu: "4"
    requests.nvidia.com/gpu.shared: "8"
    requests.nvidia.com/mig-1g.10gb: "4"
    requests.nvidia.com/mig-2g.20gb: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
    requests.rdma/hca: "1"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search.spare
  namespace: search
spec:
  hard:
    requests.nvidia.com/gpu: "2"
  scopeSelector:
    matchExpressions:
      - operator: In
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-spare
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search.training
  namespace: search
spec:
  hard:
    requests.nvidia.com/gpu: "2"
    requests.rdma/hca: "1"
  scopeSelector:
    matchExpressions:
      - operator: In
        scopeName: PriorityClass
        values:
          - gpu-tenancy-pool-training
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
  name: gpu-tenancy-alerts
  namespace: gpu-operator
spec:
  groups:
    - interval: 1m
      name: gpu-tenancy
      rules:
        - expr: group by (node, pool) (topk by (node) (1, (max by (node, pool) (gpu_tenancy:node:declared and on (node) kube_node_info)) or (2 * (group by (node, pool) (label_replace(kube_node_labels{label_gpu_tenancy_pool!=""}, "pool", "$1", "label_gpu_tenancy_pool", "(.+)")) and on (pool) gpu_tenancy:pool:declared))))
          record: gpu_tenancy:node:pool
        - expr: group by (node) ((kube_node_spec_taint and on (key, value, effect) gpu_tenancy:pool_taint:declared) or (gpu_tenancy:node:declared and on (node) kube_node_info) or (label_replace(label_replace(DCGM_FI_DEV_FB_USED, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) unless on (node) kube_node_labels{label_gpu_tenancy_pool!=""} unless on (node) gpu_tenancy:node:declared == 1
          record: gpu_tenancy:node:without_pool_labels
        - expr: sum by (tenant, pool, resource) (gpu_tenancy:namespace_pool:granted)
          record: gpu_tenancy:tenant_pool:granted
        - expr: (max by (node, kube_resource) (label_replace(kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|pgpu|mig_.+)"} > 0, "kube_resource", "$1", "resource", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:node:advertised
        - expr: (sum by (node, namespace, kube_resource) (max by (node, namespace, pod, container, kube_resource) (label_replace(kube_pod_container_resource_requests{resource=~"nvidia_com_(gpu|gpu_shared|pgpu|mig_.+)", node!="", exported_namespace=""} > 0 unless on (namespace, pod) (kube_pod_status_phase{phase=~"Succeeded|Failed"} == 1), "kube_resource", "$1", "resource", "(.+)")))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:node_namespace:requested
        - expr: (sum by (namespace, pool, resource) ((gpu_tenancy:node_namespace:requested) * on (pool, kube_resource) group_left (resource) topk by (pool, kube_resource) (1, group by (pool, kube_resource, resource) (gpu_tenancy:pool_resource:per_node)))) * on (namespace) group_left (tenant) topk by (namespace) (1, gpu_tenancy:namespace:declared) or on (namespace, pool, resource) (sum by (namespace, pool, resource) ((gpu_tenancy:node_namespace:requested) * on (pool, kube_resource) group_left (resource) topk by (pool, kube_resource) (1, group by (pool, kube_resource, resource) (gpu_tenancy:pool_resource:per_node))))
          record: gpu_tenancy:namespace_pool:allocated
        - expr: sum by (tenant, pool, resource) (gpu_tenancy:namespace_pool:allocated{tenant!=""})
          record: gpu_tenancy:tenant_pool:allocated
        - expr: max by (tenant, namespace, pool, resource) ( ((0 * gpu_tenancy:namespace_pool:granted) * on (pool, resource) group_left (quota_key) topk by (pool, resource) (1, group by (pool, resource, quota_key) (gpu_tenancy:pool_resource:per_node))) + on (namespace, pool, quota_key) group_left () max by (namespace, pool, quota_key) (label_replace(label_replace(kube_resourcequota{type="used", resource=~"requests.nvidia.com/.+", resourcequota=~"[^.]+[.]([^.]+)"}, "quota_key", "$1", "resource", "(.+)"), "pool", "$1", "resourcequota", "[^.]+[.]([^.]+)")) or ((0 * gpu_tenancy:namespace_pool:granted) * on (pool, resource) group_left (quota_key) topk by (pool, resource) (1, group by (pool, resource, quota_key) (gpu_tenancy:pool_resource:per_node))) + on (namespace, quota_key) group_left () max by (namespace, quota_key) (label_replace(kube_resourcequota{type="used", resource=~"requests.nvidia.com/.+", resourcequota=~"[^.]+-quota"}, "quota_key", "$1", "resource", "(.+)")))
          record: gpu_tenancy:namespace_pool:quota_used
        - expr: count_values by (node, gpu, UUID) ("xid", max by (node, gpu, UUID) (label_replace(label_replace(DCGM_FI_DEV_XID_ERRORS > 0, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")))
          record: gpu_tenancy:gpu:last_xid
        - expr: (max by (node, gpu, UUID, GPU_I_ID) (label_replace(label_replace(DCGM_FI_DEV_FB_USED, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:device:memory_used_mib
        - expr: (max by (node, gpu, UUID, GPU_I_ID) (label_replace(label_replace(DCGM_FI_PROF_GR_ENGINE_ACTIVE, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")) or max by (node, gpu, UUID, GPU_I_ID) (label_replace(label_replace(DCGM_FI_DEV_GPU_UTIL, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")) / 100) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:device:busy_ratio
        - expr: ((group by (node, gpu, UUID, GPU_I_ID, namespace) (label_replace(label_replace((label_replace(DCGM_FI_DEV_FB_USED{exported_namespace!=""}, "namespace", "$1", "exported_namespace", "(.+)")) or (DCGM_FI_DEV_FB_USED{exported_namespace="", namespace!="", pod!=""} unless (DCGM_FI_DEV_FB_USED{pod=~".*dcgm-exporter.*"} unless on (namespace) gpu_tenancy:namespace:declared)), "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)) * on (namespace) group_left (tenant, trust_domain, isolation) topk by (namespace) (1, gpu_tenancy:namespace:declared) or on (node, gpu, UUID, GPU_I_ID, namespace) ((group by (node, gpu, UUID, GPU_I_ID, namespace) (label_replace(label_replace((label_replace(DCGM_FI_DEV_FB_USED{exported_namespace!=""}, "namespace", "$1", "exported_namespace", "(.+)")) or (DCGM_FI_DEV_FB_USED{exported_namespace="", namespace!="", pod!=""} unless (DCGM_FI_DEV_FB_USED{pod=~".*dcgm-exporter.*"} unless on (namespace) gpu_tenancy:namespace:declared)), "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool))
          record: gpu_tenancy:device:user
        - expr: group by (node, gpu, UUID, GPU_I_ID, pool, tenant) (gpu_tenancy:device:user{tenant!=""}) / on (node, gpu, UUID, GPU_I_ID) group_left () count by (node, gpu, UUID, GPU_I_ID) (group by (node, gpu, UUID, GPU_I_ID, pool, tenant) (gpu_tenancy:device:user{tenant!=""}))
          record: gpu_tenancy:device:tenant_share
        - expr: ((group by (node, gpu, UUID, xid) (label_replace(label_replace(max_over_time(DCGM_EXP_XID_ERRORS_COUNT{xid=~"48|63|64|74|79|94|95|119|120|140"}[10m]) > 0, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) or (group by (node, gpu, UUID, xid) (gpu_tenancy:gpu:last_xid{xid=~"48|63|64|74|79|94|95|119|120|140"} unless gpu_tenancy:gpu:last_xid offset 15m) and on (node, gpu, UUID) gpu_tenancy:device:memory_used_mib offset 15m)) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:gpu:recent_xid
        - expr: (group by (node, gpu, UUID) (label_replace(label_replace((DCGM_FI_DEV_ECC_DBE_VOL_TOTAL > 0) or (DCGM_FI_DEV_ROW_REMAP_FAILURE > 0), "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool)
          record: gpu_tenancy:gpu:memory_fault
        - expr: sum by (tenant, pool) (gpu_tenancy:device:tenant_share)
          record: gpu_tenancy:tenant_pool:devices
        - expr: sum by (tenant, pool) (gpu_tenancy:device:tenant_share * on (node, gpu, UUID, GPU_I_ID) group_left () max by (node, gpu, UUID, GPU_I_ID) (gpu_tenancy:device:busy_ratio))
          record: gpu_tenancy:tenant_pool:busy_devices
        - alert: GpuUsedWithoutGrant
          annotations:
            runbook_url: docs/monitoring.md#gpuusedwithoutgrant
            summary: Namespace {{ $labels.namespace }} holds a GPU of pool {{ $labels.pool }} and has no grant of one.
          expr: (((group by (namespace, pool) (gpu_tenancy:device:user{namespace!~"gpu-operator|kube-system"})) or (group by (namespace, pool) (gpu_tenancy:node_namespace:requested{namespace!~"gpu-operator|kube-system"}))) unless on (namespace, pool) gpu_tenancy:namespace_pool:granted) * on (namespace) group_left (tenant) topk by (namespace) (1, gpu_tenancy:namespace:declared) or on (namespace, pool) (((group by (namespace, pool) (gpu_tenancy:device:user{namespace!~"gpu-operator|kube-system"})) or (group by (namespace, pool) (gpu_tenancy:node_namespace:requested{namespace!~"gpu-operator|kube-system"}))) unless on (namespace, pool) gpu_tenancy:namespace_pool:granted)
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuGrantExceeded
          annotations:
            runbook_url: docs/monitoring.md#gpugrantexceeded
            summary: Namespace {{ $labels.namespace }} holds {{ $value }} {{ $labels.resource }} of pool {{ $labels.pool }}, more than it was granted.
          expr: (gpu_tenancy:namespace_pool:allocated unless gpu_tenancy:namespace_pool:allocated <= gpu_tenancy:namespace_pool:granted) and on (namespace, pool) gpu_tenancy:namespace_pool:granted
          for: 10m
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuSharedAcrossTrustDomains
          annotations:
            runbook_url: docs/monitoring.md#gpusharedacrosstrustdomains
            summary: Tenant {{ $labels.tenant }} shares GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} with another trust domain.
          expr: group by (node, gpu, UUID, GPU_I_ID, pool, tenant) ( (gpu_tenancy:device:user{tenant!=""} and on (node, gpu, UUID, GPU_I_ID) count by (node, gpu, UUID, GPU_I_ID) (group by (node, gpu, UUID, GPU_I_ID, trust_domain) (gpu_tenancy:device:user{namespace!~"gpu-operator|kube-system"})) > 1) unless (gpu_tenancy:device:user{isolation="NONE"} and on (pool) gpu_tenancy:pool:declared{kind=~"time-sliced|mps"}) unless (gpu_tenancy:device:user{isolation="NONE", GPU_I_ID!=""} and on (pool) gpu_tenancy:pool:declared{kind="time-sliced-mig"}))
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuActiveWithoutPod
          annotations:
            runbook_url: docs/monitoring.md#gpuactivewithoutpod
            summary: GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} is busy or holds memory, and no pod was allocated it.
          expr: (group by (node, gpu, UUID, GPU_I_ID, pool) ( gpu_tenancy:device:busy_ratio > 0.05 or (gpu_tenancy:device:memory_used_mib > 256 unless on (pool) gpu_tenancy:pool:declared{kind="mps"})) unless on (node, gpu, UUID, GPU_I_ID) gpu_tenancy:device:user) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 10m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuPodOnForeignPool
          annotations:
            runbook_url: docs/monitoring.md#gpupodonforeignpool
            summary: Namespace {{ $labels.namespace }} has {{ $value }} pod(s) on node {{ $labels.node }} of pool {{ $labels.pool }}, which its tenant does not hold.
          expr: ((count by (namespace, node) (group by (namespace, pod, node) (kube_pod_info{node!="", exported_namespace=""} unless on (namespace, pod) (kube_pod_status_phase{phase=~"Succeeded|Failed"} == 1)))) * on (node) group_left (pool) topk by (node) (1, gpu_tenancy:node:pool and on (pool) gpu_tenancy:pool:declared{closed="true"})) * on (namespace) group_left (tenant) topk by (namespace) (1, gpu_tenancy:namespace:declared) unless on (tenant, pool) gpu_tenancy:namespace_pool:granted unless on (tenant, pool) gpu_tenancy:tenant_pool:granted_nodes_only
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuNodeTaintMissing
          annotations:
            runbook_url: docs/monitoring.md#gpunodetaintmissing
            summary: Node {{ $labels.node }} of pool {{ $labels.pool }} lacks its taint, so any pod can land on it.
          expr: (group by (node, pool) ( (gpu_tenancy:node:pool) * on (pool) group_left (key, value, effect) topk by (pool) (1, gpu_tenancy:pool_taint:declared) unless on (node, key, value, effect) kube_node_spec_taint)) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 5m
          labels:
            category: isolation
            severity: critical
            source: gpu-tenancy
        - alert: GpuNodeResourcesDiffer
          annotations:
            runbook_url: docs/monitoring.md#gpunoderesourcesdiffer
            summary: Node {{ $labels.node }} advertises other GPU resources than pool {{ $labels.pool }} declares.
          expr: (group by (node, pool) (gpu_tenancy:node:advertised unless (gpu_tenancy:node:advertised == on (pool, kube_resource) group_left () max by (pool, kube_resource) (gpu_tenancy:pool_resource:per_node))) or group by (node, pool) ((count by (node, pool) (gpu_tenancy:node:advertised == on (pool, kube_resource) group_left () max by (pool, kube_resource) (gpu_tenancy:pool_resource:per_node)) or 0 * gpu_tenancy:node:pool) < on (pool) group_left () count by (pool) (max by (pool, kube_resource) (gpu_tenancy:pool_resource:per_node)))) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 20m
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuMigChangeFailed
          annotations:
            runbook_url: docs/monitoring.md#gpumigchangefailed
            summary: The MIG manager could not partition node {{ $labels.node }} of pool {{ $labels.pool }}.
          expr: (gpu_tenancy:node:pool and on (node) kube_node_labels{label_nvidia_com_mig_config_state="failed"}) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 5m
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuAdmissionRefusals
          annotations:
            runbook_url: docs/monitoring.md#gpuadmissionrefusals
            summary: Policy {{ $labels.policy }} refused about {{ $value | printf "%.0f" }} requests in 10 minutes.
          expr: sum by (policy) ( ((apiserver_validating_admission_policy_check_total{policy=~"gpu-tenancy-.+", enforcement_action="deny"} unless apiserver_validating_admission_policy_check_total{policy=~"gpu-tenancy-.+", enforcement_action="deny"} offset 10m) and on (job, instance) apiserver_current_inflight_requests offset 10m) or increase(apiserver_validating_admission_policy_check_total{policy=~"gpu-tenancy-.+", enforcement_action="deny"}[10m])) >= 20
          labels:
            category: isolation
            severity: warning
            source: gpu-tenancy
        - alert: GpuXidError
          annotations:
            runbook_url: docs/monitoring.md#gpuxiderror
            summary: GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} reported XID {{ $labels.xid }}{{ with $labels.tenant }}; tenant {{ . }} is affected{{ end }}.
          expr: (group by (node, gpu, UUID, pool, tenant) (max_over_time(gpu_tenancy:device:user{tenant!=""}[20m]) and on (node, gpu, UUID) gpu_tenancy:gpu:recent_xid)) * on (node, gpu, UUID) group_left (xid) topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:recent_xid) or on (node, gpu, UUID) (topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:recent_xid)) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          labels:
            category: health
            severity: critical
            source: gpu-tenancy
        - alert: GpuMemoryFault
          annotations:
            runbook_url: docs/monitoring.md#gpumemoryfault
            summary: GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} has an uncorrectable ECC error or a failed row remap{{ with $labels.tenant }}; tenant {{ . }} is affected{{ end }}.
          expr: (group by (node, gpu, UUID, pool, tenant) (max_over_time(gpu_tenancy:device:user{tenant!=""}[20m]) and on (node, gpu, UUID) gpu_tenancy:gpu:memory_fault)) * on (node, gpu, UUID) group_left () topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:memory_fault) or on (node, gpu, UUID) (topk by (node, gpu, UUID) (1, gpu_tenancy:gpu:memory_fault)) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          labels:
            category: health
            severity: critical
            source: gpu-tenancy
        - alert: GpuTenantAtQuota
          annotations:
            runbook_url: docs/monitoring.md#gputenantatquota
            summary: Namespace {{ $labels.namespace }} uses all its {{ $labels.resource }} of pool {{ $labels.pool }}, so its next pod is refused.
          expr: gpu_tenancy:namespace_pool:quota_used >= gpu_tenancy:namespace_pool:granted
          for: 15m
          labels:
            category: capacity
            severity: info
            source: gpu-tenancy
        - alert: GpuPodsWaiting
          annotations:
            runbook_url: docs/monitoring.md#gpupodswaiting
            summary: Pods of namespace {{ $labels.namespace }} are within their quota and wait for {{ $value }} device(s) of pool {{ $labels.pool }}.
          expr: (sum by (tenant, namespace, pool) (gpu_tenancy:namespace_pool:quota_used) - (sum by (tenant, namespace, pool) (gpu_tenancy:namespace_pool:allocated) or 0 * sum by (tenant, namespace, pool) (gpu_tenancy:namespace_pool:quota_used))) > 0 and on (namespace) kube_pod_status_unschedulable == 1
          for: 15m
          labels:
            category: capacity
            severity: warning
            source: gpu-tenancy
        - alert: GpuReservedIdle
          annotations:
            runbook_url: docs/monitoring.md#gpureservedidle
            summary: GPU {{ $labels.gpu }}{{ with $labels.GPU_I_ID }} (MIG instance {{ . }}){{ end }} of node {{ $labels.node }} is reserved for tenant {{ $labels.tenant }} and idle.
          expr: group by (node, gpu, UUID, GPU_I_ID, pool, tenant) (gpu_tenancy:device:tenant_share and on (node, gpu, UUID, GPU_I_ID) gpu_tenancy:device:busy_ratio < 0.05) or group by (node, gpu, UUID, GPU_I_ID, pool, tenant) ((gpu_tenancy:device:busy_ratio < 0.05) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared{tenant!=""}))
          for: 120m
          labels:
            category: capacity
            severity: info
            source: gpu-tenancy
        - alert: GpuExporterMetricsMissing
          annotations:
            runbook_url: docs/monitoring.md#gpuexportermetricsmissing
            summary: "The GPUs of node {{ $labels.node }} are not fully watched. Missing: {{ $labels.missing }}."
          expr: ((label_replace(gpu_tenancy:node:pool and on (pool) gpu_tenancy:pool:declared{kind!~"cpu|sandboxed"} unless on (node) gpu_tenancy:device:memory_used_mib, "missing", "exporter", "", "")) or (label_replace(group by (node, pool) (gpu_tenancy:device:memory_used_mib unless on (node, gpu, UUID, GPU_I_ID) gpu_tenancy:device:busy_ratio), "missing", "activity", "", "")) or (label_replace(group by (node, pool) (gpu_tenancy:node_namespace:requested{namespace!~"gpu-operator|kube-system"} and on (node) gpu_tenancy:device:memory_used_mib unless on (node, namespace) gpu_tenancy:device:user), "missing", "pod labels", "", ""))) * on (pool) group_left (tenant) topk by (pool) (1, gpu_tenancy:pool:declared)
          for: 20m
          labels:
            category: monitoring
            severity: warning
            source: gpu-tenancy
        - alert: GpuClusterMetricsMissing
          annotations:
            runbook_url: docs/monitoring.md#gpuclustermetricsmissing
            summary: "Some GPU alerts cannot fire. Missing: {{ $labels.missing }}."
          expr: (label_replace(absent(kube_node_info), "missing", "kube_node_info", "", "")) or (label_replace(absent(kube_pod_info), "missing", "kube_pod_info", "", "")) or (label_replace(absent(kube_pod_status_phase), "missing", "kube_pod_status_phase", "", "")) or (label_replace(absent(kube_node_status_allocatable), "missing", "kube_node_status_allocatable", "", "")) or (label_replace(absent(kube_pod_container_resource_requests), "missing", "kube_pod_container_resource_requests", "", "")) or (label_replace(absent(kube_resourcequota), "missing", "kube_resourcequota", "", "")) or (label_replace(absent(apiserver_current_inflight_requests), "missing", "apiserver_current_inflight_requests", "", "")) or (label_replace(group(kube_pod_info{exported_namespace!=""}) unless group(kube_pod_info{exported_namespace=""}), "missing", "honorLabels", "", "")) or (label_replace(absent(kube_node_labels{label_gpu_tenancy_pool!=""}) and on () gpu_tenancy:node:without_pool_labels, "missing", "node label gpu-tenancy/pool", "", "")) or (label_replace(absent(kube_node_labels{label_nvidia_com_mig_config_state!=""}) and on () (gpu_tenancy:node:pool and on (pool) gpu_tenancy:pool:declared{kind=~".*mig"}), "missing", "node label nvidia.com/mig.config.state", "", ""))
          for: 10m
          labels:
            category: monitoring
            severity: warning
            source: gpu-tenancy
        - alert: GpuDeclarationPartsDiffer
          annotations:
            runbook_url: docs/monitoring.md#gpudeclarationpartsdiffer
            summary: Prometheus has loaded {{ $value }} part(s) of the declaration, and another number was synthesized.
          expr: (count(gpu_tenancy:part:loaded) or vector(0)) != 1
          for: 4m
          labels:
            category: monitoring
            severity: warning
            source: gpu-tenancy
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
  name: gpu-tenancy-declaration-0
  namespace: gpu-operator
spec:
  groups:
    - interval: 1m
      name: gpu-tenancy-declaration-0
      rules:
        - expr: vector(1)
          labels:
            closed: "true"
            kind: time-sliced
            pool: dev
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: dev
            value: dev
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(16)
          labels:
            kube_resource: nvidia_com_gpu_shared
            pool: dev
            quota_key: requests.nvidia.com/gpu.shared
            resource: nvidia.com/gpu.shared
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(1)
          labels:
            closed: "true"
            kind: whole
            pool: fraud
            tenant: fraud
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: fraud
            value: fraud
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(8)
          labels:
            kube_resource: nvidia_com_gpu
            pool: fraud
            quota_key: requests.nvidia.com/gpu
            resource: nvidia.com/gpu
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: h100-1
            pool: fraud
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            closed: "true"
            kind: mig
            pool: inference
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: inference
            value: inference
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(4)
          labels:
            kube_resource: nvidia_com_mig_1g_10gb
            pool: inference
            quota_key: requests.nvidia.com/mig-1g.10gb
            resource: nvidia.com/mig-1g.10gb
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(2)
          labels:
            kube_resource: nvidia_com_mig_2g_20gb
            pool: inference
            quota_key: requests.nvidia.com/mig-2g.20gb
            resource: nvidia.com/mig-2g.20gb
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(2)
          labels:
            kube_resource: nvidia_com_mig_3g_40gb
            pool: inference
            quota_key: requests.nvidia.com/mig-3g.40gb
            resource: nvidia.com/mig-3g.40gb
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: a100-1
            pool: inference
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            closed: "true"
            kind: whole
            pool: spare
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: spare
            value: spare
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(4)
          labels:
            kube_resource: nvidia_com_gpu
            pool: spare
            quota_key: requests.nvidia.com/gpu
            resource: nvidia.com/gpu
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: spare-1
            pool: spare
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            closed: "true"
            kind: whole
            pool: training
          record: gpu_tenancy:pool:declared
        - expr: vector(1)
          labels:
            effect: NoSchedule
            key: gpu-tenancy/pool
            pool: training
            value: training
          record: gpu_tenancy:pool_taint:declared
        - expr: vector(4)
          labels:
            kube_resource: nvidia_com_gpu
            pool: training
            quota_key: requests.nvidia.com/gpu
            resource: nvidia.com/gpu
          record: gpu_tenancy:pool_resource:per_node
        - expr: vector(3)
          labels:
            node: l4-1
            pool: training
          record: gpu_tenancy:node:declared
        - expr: vector(3)
          labels:
            node: l4-2
            pool: training
          record: gpu_tenancy:node:declared
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: ads
            tenant: ads
            trust_domain: domain:staff
          record: gpu_tenancy:namespace:declared
        - expr: vector(8)
          labels:
            namespace: ads
            pool: dev
            resource: nvidia.com/gpu.shared
            tenant: ads
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(2)
          labels:
            namespace: ads
            pool: spare
            resource: nvidia.com/gpu
            tenant: ads
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(2)
          labels:
            namespace: ads
            pool: training
            resource: nvidia.com/gpu
            tenant: ads
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            isolation: NODE
            namespace: fraud
            tenant: fraud
            trust_domain: tenant:fraud
          record: gpu_tenancy:namespace:declared
        - expr: vector(8)
          labels:
            namespace: fraud
            pool: fraud
            resource: nvidia.com/gpu
            tenant: fraud
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: lab
            tenant: lab
            trust_domain: tenant:lab
          record: gpu_tenancy:namespace:declared
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: lab-dev
            tenant: lab
            trust_domain: tenant:lab
          record: gpu_tenancy:namespace:declared
        - expr: vector(3)
          labels:
            namespace: lab
            pool: training
            resource: nvidia.com/gpu
            tenant: lab
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            namespace: lab-dev
            pool: training
            resource: nvidia.com/gpu
            tenant: lab
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            isolation: DEVICE
            namespace: search
            tenant: search
            trust_domain: domain:staff
          record: gpu_tenancy:namespace:declared
        - expr: vector(8)
          labels:
            namespace: search
            pool: dev
            resource: nvidia.com/gpu.shared
            tenant: search
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(4)
          labels:
            namespace: search
            pool: inference
            resource: nvidia.com/mig-1g.10gb
            tenant: search
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(2)
          labels:
            namespace: search
            pool: spare
            resource: nvidia.com/gpu
            tenant: search
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(2)
          labels:
            namespace: search
            pool: training
            resource: nvidia.com/gpu
            tenant: search
          record: gpu_tenancy:namespace_pool:granted
        - expr: vector(1)
          labels:
            part: "0"
          record: gpu_tenancy:part:loaded
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: ads
  name: ads-admins
  namespace: ads
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: ads
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: fraud
  name: fraud-admins
  namespace: fraud
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: fraud
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-admins
  namespace: lab
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab.ray
  namespace: lab
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ray
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev-admins
  namespace: lab-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: lab
  name: lab-dev.ray
  namespace: lab-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ray
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: lab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-admins
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: search
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: search
  name: search-viewers
  namespace: search
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: auditors
