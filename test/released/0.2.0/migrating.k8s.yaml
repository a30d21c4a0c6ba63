apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: c92d86380b1c4d2a
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: da1f673f559bfe1a
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    - expression: params.metadata.name == request.namespace + '-quota'
      message: "[inactive-tenant] this namespace holds a copy of another namespace's quota, which would double that tenant's grants; delete the copy, and declare the namespace as a GpuTenant"
      reason: Forbidden
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/suspended'].orValue('') == ''
      message: "[inactive-tenant] this tenant is suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
    - expression: request.userInfo.username == 'system:kube-scheduler' || authorizer.group('').resource('pods').subresource('binding').check('create').allowed() || authorizer.group('').resource('bindings').check('create').allowed()
      message: "[binding] a binding would put a pod on any node, so only cluster-wide schedulers may create one; let the scheduler place the pod"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 4c68361d707fc902
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
      message: "[device-claim] a claim of your own could bypass the grant; remove adminAccess and name only the tenant's allowedDeviceClasses, and get GPUs as place() does"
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
    gpu-tenancy/digest: 99498500d9539735
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-external-namespaces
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
    - expression: (dyn(params.metadata).?annotations[?'gpu-tenancy/namespace-labels'].orValue('') + ',' + dyn(object.metadata).?annotations[?'gpu-tenancy/probe-label'].orValue('')) .split(',').filter(pair, pair != '').map(pair, pair.split('=')) .all(label, label[1] == '' && label[0].startsWith('pod-security.') || dyn(namespaceObject.metadata).?labels[?label[0]].orValue('') == label[1]) && dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('') == dyn(params.metadata).?annotations[?'gpu-tenancy/pools'].orValue('') && dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('') == dyn(params.metadata).?annotations[?'gpu-tenancy/rules'].orValue('') && dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/ingress'].orValue('') == dyn(params.metadata).?annotations[?'gpu-tenancy/ingress'].orValue('') && dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/egress'].orValue('') == dyn(params.metadata).?annotations[?'gpu-tenancy/egress'].orValue('')
      message: "[namespace-drift] this Namespace does not carry the labels and annotations that its tenant was declared with; have whatever creates it set those of tenant.namespaceMetadata()"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 6b0c88a78c39d5ac
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-external-objects
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "request.resource.resource == 'configmaps' ? 'gpu-tenancy/stage' in dyn(object.metadata).?labels.orValue({}) : object == null || oldObject == null || dyn(object).spec != dyn(oldObject).spec"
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
          - configmaps
          - services
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - pods
          - pods/ephemeralcontainers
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
          - resource.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - resourceclaims
          - resourceclaimtemplates
        scope: "*"
  validations:
    - expression: ('gpu-tenancy/tenant' in variables.labels && !('gpu-tenancy/admission' in variables.labels)) || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      message: "[namespace-drift] this Namespace does not carry the labels and annotations that its tenant was declared with; have whatever creates it set those of tenant.namespaceMetadata()"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?labels.orValue({})
      name: labels
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 287bad2c321ecd52
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-inactive-namespaces
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "!request.userInfo.groups.exists(group, group in ['system:nodes', 'system:serviceaccounts:kube-system']) && !authorizer.serviceAccount('gpu-tenancy-marks', request.namespace) .group('gpu-tenancy').resource('marks').namespace(request.namespace).check('get').allowed()"
      name: applies
  matchConstraints:
    excludeResourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
          - pods/binding
          - pods/eviction
          - events
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - UPDATE
        resources:
          - resourcequotas/status
        scope: "*"
      - apiGroups:
          - authorization.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - localsubjectaccessreviews
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - "*"
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - CONNECT
        resources:
          - "*/*"
        scope: Namespaced
  validations:
    - expression: "(oldObject != null && size(object) == size(oldObject) && object.all(key, key == 'metadata' || (key in oldObject && object[key] == oldObject[key])) && ['labels', 'annotations'].all(key, dyn(object.metadata)[?key].orValue({}) == dyn(oldObject.metadata)[?key].orValue({})) && ['ownerReferences', 'finalizers'].all(key, dyn(object.metadata)[?key].orValue([]).all(item, item in dyn(oldObject.metadata)[?key].orValue([])))) || (request.operation == 'UPDATE' ? ['update', 'patch'] : ['create']).exists(verb, authorizer.group(request.resource.group).resource(request.resource.resource) .subresource(dyn(request).?subResource.orValue('')).check(verb).allowed())"
      message: "[inactive-tenant] this namespace's tenant is removed or suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a4e9f7fa2eacaeb9
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    owner: platform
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
    gpu-tenancy/digest: 99366e6aada05c21
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    - expression: "variables.byPlatform || dyn(object.spec).?ingress.orValue([]).all(rule, has(rule.from) && rule.from.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.ingress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || variables.ingress.exists(o, o[0] == 'tenant' && peer.namespaceSelector.?matchLabels[?'gpu-tenancy/tenant'] == optional.of(o[1])) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.ingress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] network policies are combined, so this one would widen the tenant's ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] network policies are combined, so this one would widen the tenant\\'s ingress; give every rule \"from\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.ingress.map(o, [(o[0] == 'tenant' ? 'namespaces selected by gpu-tenancy/tenant=' : '') + o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
      reason: Forbidden
    - expression: "variables.byPlatform || dyn(object.spec).?egress.orValue([]).all(rule, has(rule.to) && rule.to.all(peer, has(peer.ipBlock) ? ([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).all(c, c.matches('^(((0|[1-9][0-9]*)[.]){3}(0|[1-9][0-9]*)|([0-9a-fA-F]{0,4}:)+[0-9a-fA-F]{0,4})/(0|[1-9][0-9]*)$')) && [([peer.ipBlock.cidr] + peer.ipBlock.?except.orValue([])).map(c, c.split('/')).map(c, [c[0].contains(':') ? '6:' + [(c[0].lowerAscii() + '::').split('::').map(half, half.split(':').filter(group, group != ''))] .map(halves, halves[0] + [1, 2, 3, 4, 5, 6, 7, 8].filter(n, n > size(halves[0]) + size(halves[1])).map(n, '0') + halves[1])[0] .map(group, ('000' + group).substring(size(group) - 1)).join().split('').map(digit, variables.nibbles['0123456789abcdef'.indexOf(digit)]).join() : '4:' + c[0].split('.').map(part, variables.nibbles[int(part) / 16] + variables.nibbles[int(part) % 16]).join()] .map(bits, bits.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') ? bits : bits.substring(0, 2 + int(c[1])))[0])].all(blocks, [blocks[0]].all(block, !block.startsWith('6:000000000000000000000000000000000000000000000000000000000000000000000000000000001111111111111111') && [blocks.filter(out, out != block)].all(left, [variables.egress.filter(o, o[0] == 'cidr' && block.startsWith(o[4]) && o[5].split(',').all(hole, hole == '' || !(hole.startsWith(block) || block.startsWith(hole)) || left.exists(out, hole.startsWith(out))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))) : !has(peer.namespaceSelector) || variables.egress.exists(o, o[0] == 'tenant' && peer.namespaceSelector.?matchLabels[?'gpu-tenancy/tenant'] == optional.of(o[1])) || [(peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].hasValue() ? dyn([peer.namespaceSelector.matchLabels['kubernetes.io/metadata.name']]) : (peer.namespaceSelector.?matchExpressions.orValue([]).filter(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In').map(e, e.values) + [dyn([])])[0])].all(names, size(names) > 0 && names.all(name, name == request.namespace || [variables.egress.filter(o, o[0] == 'namespace' && o[1] == name && (o[2] == '' || o[2].split(',').map(pair, pair.split('=')).all(label, peer.?podSelector.?matchLabels[?label[0]] == optional.of(label[1]) || peer.?podSelector.?matchExpressions.orValue([]).exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1])))))].all(openings, (has(rule.ports) ? rule.ports : dyn([{}])).all(port, openings.exists(o, (o[3] == '' || o[3].split(',').map(span, span.split('-')).exists(span, span[0] == port.?protocol.orValue('') && (has(port.port) && type(port.port) == int ? int(span[1]) <= port.port && port.?endPort.orValue(port.port) <= int(span[2]) : span[1] == '1' && span[2] == '65535'))))))))))"
      message: "[network-policy] network policies are combined, so this one would widen the tenant's egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports"
      messageExpression: "'[network-policy] network policies are combined, so this one would widen the tenant\\'s egress; give every rule \"to\" peers that are a podSelector alone, or a namespace (by kubernetes.io/metadata.name) or ipBlock that the platform has opened on those ports' + ': ' + variables.egress.map(o, [(o[0] == 'tenant' ? 'namespaces selected by gpu-tenancy/tenant=' : '') + o[1], o[2], o[3]].filter(cell, cell != '').join(' ')).join('; ') + '.'"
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
    gpu-tenancy/digest: fc2687e7470e5252
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-new-claims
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
          - resourceclaims
        scope: "*"
  paramKind:
    apiVersion: v1
    kind: ResourceQuota
  validations:
    - expression: params.metadata.name == request.namespace + '-quota'
      message: "[inactive-tenant] this namespace holds a copy of another namespace's quota, which would double that tenant's grants; delete the copy, and declare the namespace as a GpuTenant"
      reason: Forbidden
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/suspended'].orValue('') == ''
      message: "[inactive-tenant] this tenant is suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 0556e6171b69b7cb
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    - expression: "['gpu-tenancy/pool', 'nvidia.com/device-plugin.config', 'nvidia.com/gpu.workload.config', 'nvidia.com/mig.config', 'rack'].all(key, dyn(object.metadata).?labels[?key] == dyn(oldObject.metadata).?labels[?key]) && dyn(object).?spec.?taints.orValue([]).filter(t, t.key in ['gpu-tenancy/pool', 'dedicated']) == dyn(oldObject).?spec.?taints.orValue([]).filter(t, t.key in ['gpu-tenancy/pool', 'dedicated'])"
      message: "[node-labels] a node cannot change its own pool or GPU configuration; change the declaration, or label the node as a cluster admin"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 449c79414bb7ef6d
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-own-objects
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
          - limitranges
          - resourcequotas
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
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
        resources:
          - rolebindings
        scope: "*"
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
          - kueue.x-k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - localqueues
        scope: "*"
  validations:
    - expression: oldObject != null || !((request.resource.resource == 'rolebindings' && ['-admins', '-members', '-viewers', '-active', '-counted'].exists(end, variables.name == request.namespace + end)) || (request.resource.resource == 'networkpolicies' && ['-default-deny', '-allow'].exists(end, variables.name == request.namespace + end)) || (request.resource.resource == 'resourcequotas' && ['-quota'].exists(end, variables.name == request.namespace + end)) || (request.resource.resource == 'limitranges' && ['-defaults'].exists(end, variables.name == request.namespace + end)) || ['', 'gpu.'].exists(start, variables.name.startsWith(start + request.namespace + '.')) || (request.resource.resource == 'localqueues' && variables.name == 'default')) || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      message: "[reserved-name] the platform may need this name for an object of its own; choose another"
      reason: Forbidden
    - expression: "!('no-delegation' in variables.tokens) || dyn(object).?subjects.orValue([]).all(s, s in variables.bound || (s.kind == 'ServiceAccount' && s.?namespace.orValue('') in ['', request.namespace])) || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())"
      message: "[delegation] people get their rights here from the declaration alone; bind only service accounts of this namespace, or ask the platform"
      reason: Forbidden
  variables:
    - expression: string(dyn(object.metadata).?name.orValue(''))
      name: name
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: "oldObject == null ? dyn([]) : dyn(oldObject).?subjects.orValue([])"
      name: bound
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: e7fc62f848d6c234
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pod-deletions
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "(request.operation == 'CREATE' ? dyn(object).?deleteOptions.?gracePeriodSeconds.orValue(0) : dyn(request).?options.?gracePeriodSeconds.orValue(0)) > (oldObject == null ? 0 : dyn(oldObject).spec.?terminationGracePeriodSeconds.orValue(0))"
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
          - DELETE
        resources:
          - pods
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods/eviction
        scope: "*"
  validations:
    - expression: "(request.operation == 'CREATE' ? dyn(object).?deleteOptions.?gracePeriodSeconds.orValue(0) : dyn(request).?options.?gracePeriodSeconds.orValue(0)) <= 21600 || ('drain=' + 'LONG_GRACE_PERIOD' in variables.tokens)"
      message: "[drain] a drain waits until the pod stops; set the grace period to at most 21600, or ask the platform for LONG_GRACE_PERIOD in allowedDrainBlockers"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 391a16016cedac04
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pod-updates
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: object.spec != oldObject.spec || dyn(object.metadata).?annotations != dyn(oldObject.metadata).?annotations || dyn(object.metadata).?ownerReferences != dyn(oldObject.metadata).?ownerReferences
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
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "variables.newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components']) || (variables.gated ? variables.pools : variables.pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))"
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components"
      reason: Forbidden
    - expression: variables.newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.judgePlacement || !('gpu-tenancy/pool' in variables.selector) || variables.pools.exists(p, p[0] == variables.selector['gpu-tenancy/pool']))
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: variables.newTolerations.filter(t, t.?key.orValue('').endsWith('/pool') && t.key != 'gpu-tenancy/pool').all(t, t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')) || variables.pools.exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '='))))
      message: "[foreign-pool] under an earlier prefix, a toleration whose key ends in /pool could fit a pool that was not granted; remove it, or ask the platform to declare those nodes as a pool and grant it"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(',')))) && (variables.gated || size(variables.pinned) > 0 || !variables.newTolerations.exists(t, t.?key.orValue('') in ['dedicated']))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must select a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must select a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: variables.gated || variables.judgePlacement || size(variables.asked) == 0 || size(variables.selected) > 0 || !variables.newTolerations.exists(t, t.?key.orValue('') in ['gpu-tenancy/pool', 'dedicated'])
      message: "[pin-pool] a pod without a selector may not add a toleration for another pool; create the pod again"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || !variables.spec.?priorityClassName.orValue('').startsWith('gpu-tenancy-pool-') || variables.pinned.all(p, ('gpu-tenancy-pool-' + p[0]) == variables.spec.priorityClassName)"
      message: "[pool-priority-class] this priority class would count the pod against another pool's quota; remove priorityClassName, or use that of the pod's own pool"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: size(variables.selectingDevices) == 0
      message: "[device-env] an environment variable selects devices outside the quota"
      messageExpression: "'[device-env] an environment variable selects devices outside the quota' + ': ' + variables.selectingDevices.map(c, 'container \"' + c.name + '\"' + ' sets ' + c.env.filter(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))) .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference' : ' to \"' + e.?value.orValue('') + '\"')).join(' and ')).join(', ') + '; remove it or set it to \"void\", and ask for GPUs under resources.limits'"
      reason: Forbidden
    - expression: size(variables.deviceAnnotations) == 0
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.deviceAnnotations.join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks bypass network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: size(variables.addressRequests) == 0 || false
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRequests.join(', ')"
      reason: Forbidden
    - expression: size(variables.addressRecords) == 0 || 'system:nodes' in request.userInfo.groups || variables.mayPatch || variables.mayUpdate
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRecords.join(', ')"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || !dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet') || (oldObject != null && dyn(oldObject.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')) || ('drain=' + 'DAEMON_SET' in variables.tokens)
      message: "[drain] a drain leaves a DaemonSet's pods running, with their devices; use a Deployment, or ask the platform for DAEMON_SET in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || variables.newTolerations.all(t, t.?key.orValue('') != 'node.kubernetes.io/unschedulable') || ('drain=' + 'CORDON_TOLERATION' in variables.tokens) || (('drain=' + 'DAEMON_SET' in variables.tokens) && dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet'))
      message: "[drain] this pod could take the devices of a node that is being drained; remove its toleration of node.kubernetes.io/unschedulable, or ask the platform for CORDON_TOLERATION in allowedDrainBlockers"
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
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/')) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: asked
    - expression: variables.pools.filter(p, variables.asked.all(r, r in p[2].split(',')))
      name: offering
    - expression: variables.spec.?nodeSelector.orValue({})
      name: selector
    - expression: variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      name: terms
    - expression: variables.spec.?tolerations.orValue([])
      name: allTolerations
    - expression: variables.allTolerations.filter(t, t.?key.orValue('') == 'gpu-tenancy/pool').map(t, string(t.?value.orValue(''))) + dyn([['old', 'dedicated', 'gpu']]).filter(guard, variables.allTolerations.exists(t, t.?key.orValue('') == guard[1] && (t.?operator.orValue('Equal') != 'Equal' || t.?value.orValue('') == guard[2]))).map(guard, guard[0])
      name: tolerated
    - expression: variables.tolerated + dyn([['open', 'nvidia.com/mig-3g.40gb']]).filter(row, size(variables.asked) > 0 && variables.asked.all(r, r in row)).map(row, row[0])
      name: reachable
    - expression: variables.pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.selector && variables.selector[label[0]] == label[1]) || (size(variables.terms) > 0 && variables.terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: selected
    - expression: "size(variables.selected) > 0 ? variables.selected : (!('confined' in variables.tokens) && size(variables.tolerated) > 0 && variables.allTolerations.all(t, has(t.key) && !(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components'])) && variables.reachable.all(name, variables.offering.exists(p, p[0] == name)) ? variables.offering.filter(p, p[0] in variables.reachable) : [])"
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
    - expression: "variables.newContainers.filter(c, has(c.env) && c.env.exists(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))))"
      name: selectingDevices
    - expression: variables.newAnnotations.filter(key, key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') && !('annotation=' + key in variables.tokens))
      name: deviceAnnotations
    - expression: variables.newAnnotations.filter(key, key.matches('^cni\\.projectcalico\\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$|^(ipam\\.cilium\\.io|ipam\\.antrea\\.io|ipam\\.spidernet\\.io)[/]|^(cni\\.cilium\\.io[/]mac-address|config\\.cilium\\.io[/]disable-source-ip-verification|k8s\\.ovn\\.org[/]routing-namespaces)$|\\.kubernetes\\.io[/](ip_pool|security_groups|port_security|aaps|vip|port_vips|eip|snat)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRequests
    - expression: authorizer.group('').resource('pods').check('patch').allowed() || authorizer.group('').resource('pods').subresource('status').check('patch').allowed()
      name: mayPatch
    - expression: authorizer.group('').resource('pods').check('update').allowed() || authorizer.group('').resource('pods').subresource('status').check('update').allowed()
      name: mayUpdate
    - expression: variables.newAnnotations.filter(key, key.matches('^(cni\\.projectcalico\\.org[/]podIPs?|k8s\\.ovn\\.org[/]pod-networks|vpc\\.amazonaws\\.com[/]pod-eni)$|\\.kubernetes\\.io[/](ip_address|mac_address|logical_switch)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRecords
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: ed82174d07d99198
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    - expression: params.metadata.name == request.namespace + '-quota'
      message: "[inactive-tenant] this namespace holds a copy of another namespace's quota, which would double that tenant's grants; delete the copy, and declare the namespace as a GpuTenant"
      reason: Forbidden
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/suspended'].orValue('') == ''
      message: "[inactive-tenant] this tenant is suspended; deleting still works, and only the platform can declare or resume the tenant"
      reason: Forbidden
    - expression: "!has(variables.spec.nodeName)"
      message: "[node-name] nodeName bypasses the scheduler and every taint; remove it, or use nodeSelector: {kubernetes.io/hostname: <node>}"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) > 0
      message: "[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for"
      messageExpression: "'[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for' + (size(variables.offering) > 0 ? '' : ': ' + (variables.containers.filter(c, size(c.?resources.?limits.orValue({}).filter(r, r in variables.asked && c.resources.limits[r] != '0').map(r, string(r))) > 0).map(c, 'container \"' + c.name + '\"' + ' asks for ' + c.?resources.?limits.orValue({}).filter(r, r in variables.asked && c.resources.limits[r] != '0').map(r, string(r)).join(' and ')) + variables.asked.filter(r, r.startsWith('gpu.') && !r.contains('/')).map(r, 'the pod claims ' + r)).join(', ') + (size(variables.pools) == 0 ? '; this namespace holds no pool, so remove the request or ask the platform for a grant' : '; ask only for those of one pool: ' + variables.pools.map(p, p[0] + ' has ' + (p[2] == '' ? 'no devices' : p[2].split(',').join(' and '))).join(', ')))"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) == 0 || variables.offering.exists(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: "!variables.judgePlacement || variables.pinned.all(p, (p[3] == '' || variables.containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))"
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
    - expression: variables.newTolerations.filter(t, t.?key.orValue('').endsWith('/pool') && t.key != 'gpu-tenancy/pool').all(t, t.?operator.orValue('Equal') == 'Equal' && variables.pools.exists(p, p[0] == t.?value.orValue('')) || variables.pools.exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '='))))
      message: "[foreign-pool] under an earlier prefix, a toleration whose key ends in /pool could fit a pool that was not granted; remove it, or ask the platform to declare those nodes as a pool and grant it"
      reason: Forbidden
    - expression: (!variables.judgePlacement || (size(variables.asked) == 0 && !('confined' in variables.tokens)) || variables.pinned.exists(p, variables.asked.all(r, r in p[2].split(',')))) && (variables.gated || size(variables.pinned) > 0 || !variables.newTolerations.exists(t, t.?key.orValue('') in ['dedicated']))
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must select a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must select a granted pool that can serve it' + (size(variables.suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.suggested[0][8])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || variables.pinned.all(p, p[4] in ['', string(variables.spec.?priorityClassName.orValue(''))])"
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.suggested) == 0 ? '' : ': set priorityClassName: ' + variables.suggested[0][4])"
      reason: Forbidden
    - expression: "!variables.judgePlacement || size(variables.asked) == 0 || !variables.spec.?priorityClassName.orValue('').startsWith('gpu-tenancy-pool-') || variables.pinned.all(p, ('gpu-tenancy-pool-' + p[0]) == variables.spec.priorityClassName)"
      message: "[pool-priority-class] this priority class would count the pod against another pool's quota; remove priorityClassName, or use that of the pod's own pool"
      reason: Forbidden
    - expression: (!variables.judgePlacement || variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.spec.?runtimeClassName.orValue('')))) && variables.pools.all(p, p[5] in ['', string(variables.spec.?runtimeClassName.orValue(''))] || !((variables.judgePlacement && p in variables.pinned) || variables.newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0])))
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pinned + variables.pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: size(variables.selectingDevices) == 0
      message: "[device-env] an environment variable selects devices outside the quota"
      messageExpression: "'[device-env] an environment variable selects devices outside the quota' + ': ' + variables.selectingDevices.map(c, 'container \"' + c.name + '\"' + ' sets ' + c.env.filter(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))) .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference' : ' to \"' + e.?value.orValue('') + '\"')).join(' and ')).join(', ') + '; remove it or set it to \"void\", and ask for GPUs under resources.limits'"
      reason: Forbidden
    - expression: size(variables.deviceAnnotations) == 0
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.deviceAnnotations.join(', ')"
      reason: Forbidden
    - expression: "variables.newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? object.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.tokens))) : key != 'networking.gke.io/interfaces' || [object.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.tokens))))"
      message: "[network-attachment] secondary networks bypass network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: size(variables.addressRequests) == 0 || false
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRequests.join(', ')"
      reason: Forbidden
    - expression: size(variables.addressRecords) == 0 || (authorizer.group('').resource('namespaces').check('delete').allowed() || authorizer.group('').resource('namespaces').check('patch').allowed())
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.addressRecords.join(', ')"
      reason: Forbidden
    - expression: "!has(variables.spec.priorityClassName) || variables.spec.priorityClassName in [] || ('priority-class=' + variables.spec.priorityClassName in variables.tokens) || variables.pools.exists(p, ('gpu-tenancy-pool-' + p[0]) == variables.spec.priorityClassName)"
      message: "[priority-class] a priority class can preempt neighbours; remove priorityClassName, or ask the platform to list it in allowedPriorityClasses (defaultPriorityClass, if the cluster set it)"
      reason: Forbidden
    - expression: "!has(variables.spec.runtimeClassName) || variables.spec.runtimeClassName in [] || ('runtime-class=' + variables.spec.runtimeClassName in variables.tokens)"
      message: "[runtime-class] a runtime class can expose every GPU of a node"
      messageExpression: "'[runtime-class] a runtime class can expose every GPU of a node' + ': the pod names \"' + variables.spec.?runtimeClassName.orValue('') + '\"; remove runtimeClassName, or ask the platform to list it in allowedRuntimeClasses'"
      reason: Forbidden
    - expression: variables.spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) .all(term, (!has(term.namespaceSelector) || term.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('') == request.namespace || term.namespaceSelector.?matchExpressions.orValue([]).exists(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In' && e.?values.orValue([]).all(name, name == request.namespace))) && term.?namespaces.orValue([]).all(name, name == request.namespace))
      message: "[anti-affinity] required anti-affinity against other namespaces keeps other tenants off their nodes; remove namespaces and namespaceSelector from the term, or name only this namespace"
      reason: Forbidden
    - expression: size(variables.fetched) == 0
      message: "[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes"
      messageExpression: "'[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes' + ' (volume ' + variables.fetched.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: size(variables.mounted) == 0
      message: "[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers"
      messageExpression: "'[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers' + ' (volume ' + variables.mounted.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: size(variables.callingHosts) == 0
      message: "[probe-host] the kubelet would call another host from the node's network"
      messageExpression: "'[probe-host] the kubelet would call another host from the node\\'s network' + ': ' + variables.callingHosts.map(c, 'container \"' + c.name + '\"' + ' names \"' + [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].filter(h, h.hasValue()) .map(h, string(h.value().?httpGet.?host.orValue(h.value().?tcpSocket.?host.orValue('')))).filter(host, host != '')[0] + '\"').join(', ') + '; remove host from every probe and lifecycle hook'"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || !dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet') || (oldObject != null && dyn(oldObject.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')) || ('drain=' + 'DAEMON_SET' in variables.tokens)
      message: "[drain] a drain leaves a DaemonSet's pods running, with their devices; use a Deployment, or ask the platform for DAEMON_SET in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || variables.newTolerations.all(t, t.?key.orValue('') != 'node.kubernetes.io/unschedulable') || ('drain=' + 'CORDON_TOLERATION' in variables.tokens) || (('drain=' + 'DAEMON_SET' in variables.tokens) && dyn(object.metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet'))
      message: "[drain] this pod could take the devices of a node that is being drained; remove its toleration of node.kubernetes.io/unschedulable, or ask the platform for CORDON_TOLERATION in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || variables.spec.?terminationGracePeriodSeconds.orValue(0) <= 21600 || ('drain=' + 'LONG_GRACE_PERIOD' in variables.tokens)
      message: "[drain] a drain waits until the pod stops; set terminationGracePeriodSeconds to at most 21600, or ask the platform for LONG_GRACE_PERIOD in allowedDrainBlockers"
      reason: Forbidden
    - expression: size(variables.asked) == 0 || size(variables.offering) == 0 || variables.counted == [''] || ( variables.offering.filter(p, variables.gated || p in variables.pinned) .all(p, variables.asked.all(r, p[0] + '=' + r in variables.counted)) && variables.capsInForce && variables.poolQuotasInForce)
      message: "[quota-pending] this tenant's grants are changing, and the quotas for these devices are not in force yet; try again, and if this lasts ask the platform to finish its apply"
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
    - expression: variables.containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/')) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: asked
    - expression: variables.pools.filter(p, variables.asked.all(r, r in p[2].split(',')))
      name: offering
    - expression: variables.spec.?nodeSelector.orValue({})
      name: selector
    - expression: variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      name: terms
    - expression: variables.spec.?tolerations.orValue([])
      name: allTolerations
    - expression: variables.allTolerations.filter(t, t.?key.orValue('') == 'gpu-tenancy/pool').map(t, string(t.?value.orValue(''))) + dyn([['old', 'dedicated', 'gpu']]).filter(guard, variables.allTolerations.exists(t, t.?key.orValue('') == guard[1] && (t.?operator.orValue('Equal') != 'Equal' || t.?value.orValue('') == guard[2]))).map(guard, guard[0])
      name: tolerated
    - expression: variables.tolerated + dyn([['open', 'nvidia.com/mig-3g.40gb']]).filter(row, size(variables.asked) > 0 && variables.asked.all(r, r in row)).map(row, row[0])
      name: reachable
    - expression: variables.pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.selector && variables.selector[label[0]] == label[1]) || (size(variables.terms) > 0 && variables.terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: selected
    - expression: "size(variables.selected) > 0 ? variables.selected : (!('confined' in variables.tokens) && size(variables.tolerated) > 0 && variables.allTolerations.all(t, has(t.key) && !(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components'])) && variables.reachable.all(name, variables.offering.exists(p, p[0] == name)) ? variables.offering.filter(p, p[0] in variables.reachable) : [])"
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
    - expression: "variables.newContainers.filter(c, has(c.env) && c.env.exists(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))))"
      name: selectingDevices
    - expression: variables.newAnnotations.filter(key, key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') && !('annotation=' + key in variables.tokens))
      name: deviceAnnotations
    - expression: variables.newAnnotations.filter(key, key.matches('^cni\\.projectcalico\\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$|^(ipam\\.cilium\\.io|ipam\\.antrea\\.io|ipam\\.spidernet\\.io)[/]|^(cni\\.cilium\\.io[/]mac-address|config\\.cilium\\.io[/]disable-source-ip-verification|k8s\\.ovn\\.org[/]routing-namespaces)$|\\.kubernetes\\.io[/](ip_pool|security_groups|port_security|aaps|vip|port_vips|eip|snat)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRequests
    - expression: variables.newAnnotations.filter(key, key.matches('^(cni\\.projectcalico\\.org[/]podIPs?|k8s\\.ovn\\.org[/]pod-networks|vpc\\.amazonaws\\.com[/]pod-eni)$|\\.kubernetes\\.io[/](ip_address|mac_address|logical_switch)$') && !('network-annotation=' + key in variables.tokens))
      name: addressRecords
    - expression: variables.spec.?volumes.orValue([]).filter(v, v.exists(source, source in ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'fc', 'flexVolume', 'gcePersistentDisk', 'gitRepo', 'glusterfs', 'iscsi', 'nfs', 'portworxVolume', 'rbd', 'vsphereVolume'] && !('volume=' + source in variables.tokens)))
      name: fetched
    - expression: variables.spec.?volumes.orValue([]) .filter(v, has(v.csi) && !(v.csi.driver in ['csi.cert-manager.io', 'csi.oneagent.dynatrace.com', 'csi.sharedresource.openshift.io', 'csi.spiffe.io', 'csi.vso.hashicorp.com', 'gcsfuse.csi.storage.gke.io', 'k8s.csi.datadoghq.com', 'secrets-store-gke.csi.k8s.io', 'secrets-store.csi.k8s.io', 'spiffe.csi.cert-manager.io', 'workloadcertificates.security.cloud.google.com']) && !('csi-driver=' + v.csi.driver in variables.tokens))
      name: mounted
    - expression: variables.containers.filter(c, ![c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      name: callingHosts
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/counted'].orValue('').split(',')
      name: counted
    - expression: variables.asked.filter(r, r.contains('/')).map(r, 'requests.' + r) .all(key, key in dyn(params).?status.?hard.orValue({}) && dyn(params).status.hard[key] == dyn(params).spec.hard[key])
      name: capsInForce
    - expression: dyn(params.metadata).?annotations[?'gpu-tenancy/pool-quotas'].orValue('') == '' || ( dyn(params.metadata).?annotations[?'gpu-tenancy/pool-classes'].orValue('') == variables.pools.map(p, p[0] + '=' + p[4]).join(',') && authorizer.serviceAccount('gpu-tenancy-marks', request.namespace + '.' + dyn(params.metadata).?annotations[?'gpu-tenancy/pool-quotas'].orValue('')) .group('gpu-tenancy').resource('marks').namespace(request.namespace).check('get').allowed())
      name: poolQuotasInForce
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 59cda888744bd1e3
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    - expression: variables.spec.?externalIPs.orValue([]).all(ip, (ip in variables.old.?externalIPs.orValue([]) && !variables.exposesMore) || ('external-ip=' + ip in variables.tokens))
      message: "[external-ip] an external IP captures the whole cluster's traffic to that address; remove externalIPs, or ask the platform for allowedExternalIps"
      reason: Forbidden
  variables:
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: tokens
    - expression: dyn(object.spec)
      name: spec
    - expression: "oldObject == null ? dyn({}) : dyn(oldObject.spec)"
      name: old
    - expression: variables.spec.type != variables.old.?type.orValue('') || variables.spec.?selector.orValue({}) != variables.old.?selector.orValue({}) || variables.spec.?loadBalancerSourceRanges.orValue([]) != variables.old.?loadBalancerSourceRanges.orValue([]) || variables.spec.?ports.orValue([]).exists(port, !(port in variables.old.?ports.orValue([])))
      name: exposesMore
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 9c17ed9b681bee90
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-templates
spec:
  failurePolicy: Ignore
  matchConditions:
    - expression: oldObject == null || object.spec != oldObject.spec
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - daemonsets
          - deployments
          - statefulsets
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - cronjobs
          - jobs
        scope: "*"
  validations:
    - expression: variables.podsHolds0
      message: "[node-name] nodeName bypasses the scheduler and every taint; remove it, or use nodeSelector: {kubernetes.io/hostname: <node>}"
      reason: Forbidden
    - expression: variables.podsHolds1
      message: "[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for"
      messageExpression: "'[ungranted-resource] no pool granted to this namespace offers all the devices that the pod asks for' + (size(variables.pods_offering) > 0 ? '' : ': ' + (variables.pods_containers.filter(c, size(c.?resources.?limits.orValue({}).filter(r, r in variables.pods_asked && c.resources.limits[r] != '0').map(r, string(r))) > 0).map(c, 'container \"' + c.name + '\"' + ' asks for ' + c.?resources.?limits.orValue({}).filter(r, r in variables.pods_asked && c.resources.limits[r] != '0').map(r, string(r)).join(' and ')) + variables.pods_asked.filter(r, r.startsWith('gpu.') && !r.contains('/')).map(r, 'the pod claims ' + r)).join(', ') + (size(variables.pods_pools) == 0 ? '; this namespace holds no pool, so remove the request or ask the platform for a grant' : '; ask only for those of one pool: ' + variables.pods_pools.map(p, p[0] + ' has ' + (p[2] == '' ? 'no devices' : p[2].split(',').join(' and '))).join(', ')))"
      reason: Forbidden
    - expression: variables.podsHolds2
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: variables.podsHolds3 || !variables.podsHolds2
      message: "[one-share] a second share gives a container no more of the GPU, and the node would refuse it; set the shared resource to 1 in each container"
      reason: Forbidden
    - expression: variables.podsHolds4
      message: "[pod-claim] this cluster hands out GPUs as resources, not claims; remove resourceClaims, or ask the platform for allowedDeviceClasses"
      reason: Forbidden
    - expression: variables.podsHolds5
      message: "[reserved-toleration] these nodes are not for tenants; remove each toleration that has no key, or one of the keys node-role.kubernetes.io/control-plane, node-role.kubernetes.io/controlplane, node-role.kubernetes.io/etcd, node-role.kubernetes.io/infra, node-role.kubernetes.io/master, CriticalAddonsOnly, components.gke.io/gke-managed-components"
      reason: Forbidden
    - expression: variables.podsHolds6
      message: "[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector"
      messageExpression: "'[foreign-pool] the pod tolerates or selects a pool that was not granted; remove that gpu-tenancy/pool toleration or selector' + (size(variables.pods_suggested) == 0 ? '' : ', and to use a granted pool add to the pod\\'s spec ' + variables.pods_suggested[0][8])"
      reason: Forbidden
    - expression: variables.podsHolds7 || !variables.podsHolds6
      message: "[foreign-pool] under an earlier prefix, a toleration whose key ends in /pool could fit a pool that was not granted; remove it, or ask the platform to declare those nodes as a pool and grant it"
      reason: Forbidden
    - expression: variables.podsHolds8
      message: "[pin-pool] a pod that asks for devices, tolerates a pool's nodes or belongs to a NODE tenant must select a granted pool that can serve it"
      messageExpression: "'[pin-pool] a pod that asks for devices, tolerates a pool\\'s nodes or belongs to a NODE tenant must select a granted pool that can serve it' + (size(variables.pods_suggested) == 0 ? '; this namespace holds none, so remove the toleration and any request for a GPU, even of 0' : ': add to the pod\\'s spec ' + variables.pods_suggested[0][8])"
      reason: Forbidden
    - expression: variables.podsHolds9
      message: "[pool-priority-class] this namespace's pools share a resource name, so the pool's own priority class counts the pod against its quota"
      messageExpression: "'[pool-priority-class] this namespace\\'s pools share a resource name, so the pool\\'s own priority class counts the pod against its quota' + (size(variables.pods_suggested) == 0 ? '' : ': set priorityClassName: ' + variables.pods_suggested[0][4])"
      reason: Forbidden
    - expression: variables.podsHolds10 || !variables.podsHolds9
      message: "[pool-priority-class] this priority class would count the pod against another pool's quota; remove priorityClassName, or use that of the pod's own pool"
      reason: Forbidden
    - expression: variables.podsHolds11
      message: "[sandbox] pods of a sandboxed tenant or pool must run in its sandbox"
      messageExpression: "'[sandbox] pods of a sandboxed tenant or pool must run in its sandbox' + ': set runtimeClassName: ' + (variables.pods_tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)) + (variables.pods_pinned + variables.pods_pools).map(p, p[5]).filter(name, name != '') + [''])[0]"
      reason: Forbidden
    - expression: variables.podsHolds12
      message: "[device-env] an environment variable selects devices outside the quota"
      messageExpression: "'[device-env] an environment variable selects devices outside the quota' + ': ' + variables.pods_selectingDevices.map(c, 'container \"' + c.name + '\"' + ' sets ' + c.env.filter(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))) .map(e, string(e.name) + (has(e.valueFrom) ? ' from a reference' : ' to \"' + e.?value.orValue('') + '\"')).join(' and ')).join(', ') + '; remove it or set it to \"void\", and ask for GPUs under resources.limits'"
      reason: Forbidden
    - expression: variables.podsHolds13
      message: "[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime"
      messageExpression: "'[device-annotation] annotations for CDI, NRI or Kata inject devices or reconfigure the runtime' + '; remove ' + variables.pods_deviceAnnotations.join(', ')"
      reason: Forbidden
    - expression: variables.podsHolds14
      message: "[network-attachment] secondary networks bypass network policies; in k8s.v1.cni.cncf.io/networks list only the tenant's allowedNetworkAttachments, as \"name, name@interface\""
      reason: Forbidden
    - expression: variables.podsHolds15
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.pods_addressRequests.join(', ')"
      reason: Forbidden
    - expression: variables.podsHolds16 || !variables.podsHolds15
      message: "[network-identity] network policies and firewalls trust a pod's address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations"
      messageExpression: "'[network-identity] network policies and firewalls trust a pod\\'s address, so a pod may not choose it; ask the platform for allowedNetworkAnnotations' + ', or remove ' + variables.pods_addressRecords.join(', ')"
      reason: Forbidden
    - expression: variables.podsHolds17
      message: "[priority-class] a priority class can preempt neighbours; remove priorityClassName, or ask the platform to list it in allowedPriorityClasses (defaultPriorityClass, if the cluster set it)"
      reason: Forbidden
    - expression: variables.podsHolds18
      message: "[runtime-class] a runtime class can expose every GPU of a node"
      messageExpression: "'[runtime-class] a runtime class can expose every GPU of a node' + ': the pod names \"' + variables.final_runtimeClassName.?runtimeClassName.orValue('') + '\"; remove runtimeClassName, or ask the platform to list it in allowedRuntimeClasses'"
      reason: Forbidden
    - expression: variables.podsHolds19
      message: "[anti-affinity] required anti-affinity against other namespaces keeps other tenants off their nodes; remove namespaces and namespaceSelector from the term, or name only this namespace"
      reason: Forbidden
    - expression: variables.podsHolds20
      message: "[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes"
      messageExpression: "'[node-volume] the node fetches such an inline volume itself, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedVolumeTypes' + ' (volume ' + variables.pods_fetched.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: variables.podsHolds21 || !variables.podsHolds20
      message: "[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers"
      messageExpression: "'[node-volume] an inline CSI volume lets the pod choose what the node mounts, outside network policy; use a persistentVolumeClaim, or ask the platform for allowedCsiDrivers' + ' (volume ' + variables.pods_mounted.map(v, string(v.name)).join(', ') + ')'"
      reason: Forbidden
    - expression: variables.podsHolds22
      message: "[probe-host] the kubelet would call another host from the node's network"
      messageExpression: "'[probe-host] the kubelet would call another host from the node\\'s network' + ': ' + variables.pods_callingHosts.map(c, 'container \"' + c.name + '\"' + ' names \"' + [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].filter(h, h.hasValue()) .map(h, string(h.value().?httpGet.?host.orValue(h.value().?tcpSocket.?host.orValue('')))).filter(host, host != '')[0] + '\"').join(', ') + '; remove host from every probe and lifecycle hook'"
      reason: Forbidden
    - expression: variables.podsHolds23
      message: "[drain] a drain leaves a DaemonSet's pods running, with their devices; use a Deployment, or ask the platform for DAEMON_SET in allowedDrainBlockers"
      reason: Forbidden
    - expression: variables.podsHolds24 || !variables.podsHolds23
      message: "[drain] this pod could take the devices of a node that is being drained; remove its toleration of node.kubernetes.io/unschedulable, or ask the platform for CORDON_TOLERATION in allowedDrainBlockers"
      reason: Forbidden
    - expression: variables.podsHolds25 || !variables.podsHolds23 || !variables.podsHolds24
      message: "[drain] a drain waits until the pod stops; set terminationGracePeriodSeconds to at most 21600, or ask the platform for LONG_GRACE_PERIOD in allowedDrainBlockers"
      reason: Forbidden
    - expression: variables.baselineHolds0
      message: "[baseline] Pod Security's baseline applies here: remove hostNetwork, hostPID and hostIPC"
      reason: Forbidden
    - expression: variables.baselineHolds1
      message: "[baseline] Pod Security's baseline applies here: remove privileged: true"
      reason: Forbidden
    - expression: variables.baselineHolds2
      message: "[baseline] Pod Security's baseline applies here: under capabilities.add keep only the default ones and the tenant's allowedCapabilities"
      reason: Forbidden
    - expression: variables.baselineHolds3
      message: "[baseline] Pod Security's baseline applies here: remove hostPath volumes"
      reason: Forbidden
    - expression: variables.baselineHolds4
      message: "[baseline] Pod Security's baseline applies here: remove hostPort"
      reason: Forbidden
    - expression: variables.baselineHolds5
      message: "[baseline] Pod Security's baseline applies here: set seccompProfile.type to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.baselineHolds6
      message: "[baseline] Pod Security's baseline applies here: set the AppArmor profile to RuntimeDefault or Localhost"
      reason: Forbidden
    - expression: variables.baselineHolds7
      message: "[baseline] Pod Security's baseline applies here: remove user, role and any type but a container's from seLinuxOptions"
      reason: Forbidden
    - expression: variables.baselineHolds8
      message: "[baseline] Pod Security's baseline applies here: remove procMount"
      reason: Forbidden
    - expression: variables.baselineHolds9
      message: "[baseline] Pod Security's baseline applies here: remove the unsafe sysctls"
      reason: Forbidden
    - expression: variables.baselineHolds10
      message: "[baseline] Pod Security's baseline applies here: remove hostProcess: true"
      reason: Forbidden
  variables:
    - expression: "request.resource.resource in ['cronjobs'] ? dyn(object).spec.jobTemplate : dyn(object)"
      name: owner
    - expression: "dyn({'metadata': dyn(variables.owner.spec.template.?metadata.orValue({})), 'spec': dyn(variables.owner.spec.template.spec)})"
      name: pod
    - expression: "request.resource.resource in ['daemonsets'] ? dyn([]) : dyn(variables.pod.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([]))"
      name: ownTerms
    - expression: variables.ownTerms
      name: createdTerms
    - expression: "[dyn(variables.pod.spec.?tolerations.orValue([])) + (request.resource.resource in ['daemonsets'] ? [dyn({'key': 'node.kubernetes.io/not-ready', 'operator': 'Exists', 'effect': 'NoExecute'}), dyn({'key': 'node.kubernetes.io/unreachable', 'operator': 'Exists', 'effect': 'NoExecute'}), dyn({'key': 'node.kubernetes.io/disk-pressure', 'operator': 'Exists', 'effect': 'NoSchedule'}), dyn({'key': 'node.kubernetes.io/memory-pressure', 'operator': 'Exists', 'effect': 'NoSchedule'}), dyn({'key': 'node.kubernetes.io/pid-pressure', 'operator': 'Exists', 'effect': 'NoSchedule'}), dyn({'key': 'node.kubernetes.io/unschedulable', 'operator': 'Exists', 'effect': 'NoSchedule'})] : [])].map(held, held == [] ? dyn({}) : dyn({'tolerations': held}))[0]"
      name: created_tolerations
    - expression: variables.createdTerms
      name: finalTerms
    - expression: variables.created_tolerations
      name: final_tolerations
    - expression: variables.pod.spec
      name: final_priorityClassName
    - expression: variables.pod.spec
      name: final_runtimeClassName
    - expression: variables.pod.spec
      name: final_schedulingGates
    - expression: string(dyn(namespaceObject).?metadata.?labels[?'gpu-tenancy/baseline'].orValue('')) != 'deny'
      name: outsideBaseline
    - expression: dyn(variables.pod.spec)
      name: pods_spec
    - expression: variables.pods_spec.containers + variables.pods_spec.?initContainers.orValue([])
      name: pods_containers
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: pods_tokens
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/pools'].orValue('').split('\n').filter(row, row != '').map(row, row.split('|'))
      name: pods_pools
    - expression: variables.pods_containers.map(c, c.?resources.?limits.orValue({}) .filter(r, (r.startsWith('nvidia.com/') || r.startsWith('deviceclass.resource.kubernetes.io/')) && c.resources.limits[r] != '0').join(',')) .join(',').split(',').filter(r, r != '')
      name: pods_asked
    - expression: variables.pods_pools.filter(p, variables.pods_asked.all(r, r in p[2].split(',')))
      name: pods_offering
    - expression: variables.pods_spec.?nodeSelector.orValue({})
      name: pods_selector
    - expression: variables.finalTerms
      name: pods_terms
    - expression: variables.final_tolerations.?tolerations.orValue([])
      name: pods_allTolerations
    - expression: variables.pods_allTolerations.filter(t, t.?key.orValue('') == 'gpu-tenancy/pool').map(t, string(t.?value.orValue(''))) + dyn([['old', 'dedicated', 'gpu']]).filter(guard, variables.pods_allTolerations.exists(t, t.?key.orValue('') == guard[1] && (t.?operator.orValue('Equal') != 'Equal' || t.?value.orValue('') == guard[2]))).map(guard, guard[0])
      name: pods_tolerated
    - expression: variables.pods_tolerated + dyn([['open', 'nvidia.com/mig-3g.40gb']]).filter(row, size(variables.pods_asked) > 0 && variables.pods_asked.all(r, r in row)).map(row, row[0])
      name: pods_reachable
    - expression: variables.pods_pools.filter(p, p[1].split(',').map(pair, pair.split('=')).all(label, (label[0] in variables.pods_selector && variables.pods_selector[label[0]] == label[1]) || (size(variables.pods_terms) > 0 && variables.pods_terms.all(term, term.?matchExpressions.orValue([]) .exists(e, e.key == label[0] && e.operator == 'In' && e.values.all(v, v == label[1]))))))
      name: pods_selected
    - expression: "size(variables.pods_selected) > 0 ? variables.pods_selected : (!('confined' in variables.pods_tokens) && size(variables.pods_tolerated) > 0 && variables.pods_allTolerations.all(t, has(t.key) && !(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components'])) && variables.pods_reachable.all(name, variables.pods_offering.exists(p, p[0] == name)) ? variables.pods_offering.filter(p, p[0] in variables.pods_reachable) : [])"
      name: pods_pinned
    - expression: variables.pods_pinned.filter(p, variables.pods_asked.all(r, r in p[2].split(','))) + variables.pods_offering.filter(p, size(variables.pods_asked) == 0 && ('home=' + p[0] in variables.pods_tokens)) + variables.pods_offering.filter(p, (p[3] == '' || variables.pods_containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1']))))
      name: pods_suggested
    - expression: has(variables.final_schedulingGates.schedulingGates)
      name: pods_gated
    - expression: "!variables.pods_gated"
      name: pods_judgePlacement
    - expression: variables.final_tolerations.?tolerations.orValue([])
      name: pods_newTolerations
    - expression: variables.pods_containers
      name: pods_newContainers
    - expression: dyn(variables.pod.metadata).?annotations.orValue({}).map(key, key)
      name: pods_newAnnotations
    - expression: "variables.pods_newContainers.filter(c, has(c.env) && c.env.exists(e, e.name.startsWith('NVIDIA_') && e.name in ['NVIDIA_VISIBLE_DEVICES', 'NVIDIA_IMEX_CHANNELS', 'NVIDIA_MIG_CONFIG_DEVICES', 'NVIDIA_MIG_MONITOR_DEVICES', 'NVIDIA_GDS', 'NVIDIA_GDRCOPY', 'NVIDIA_MOFED', 'NVIDIA_NVSWITCH'] && !(e.?value.orValue('') in (e.name == 'NVIDIA_VISIBLE_DEVICES' ? ['void', 'none'] : ['void']))))"
      name: pods_selectingDevices
    - expression: variables.pods_newAnnotations.filter(key, key.matches('^(([^/]+\\.)?(cdi\\.k8s\\.io|nri\\.io|noderesource\\.dev)|devices\\.gke\\.io)([/]|$)|^io\\.katacontainers\\.|^io\\.kubernetes\\.cri-o\\.') && !('annotation=' + key in variables.pods_tokens))
      name: pods_deviceAnnotations
    - expression: variables.pods_newAnnotations.filter(key, key.matches('^cni\\.projectcalico\\.org[/](ipAddrs|ipAddrsNoIpam|floatingIPs|hwAddr|ipv[46]pools|allowedSourcePrefixes)$|^(ipam\\.cilium\\.io|ipam\\.antrea\\.io|ipam\\.spidernet\\.io)[/]|^(cni\\.cilium\\.io[/]mac-address|config\\.cilium\\.io[/]disable-source-ip-verification|k8s\\.ovn\\.org[/]routing-namespaces)$|\\.kubernetes\\.io[/](ip_pool|security_groups|port_security|aaps|vip|port_vips|eip|snat)$') && !('network-annotation=' + key in variables.pods_tokens))
      name: pods_addressRequests
    - expression: variables.pods_newAnnotations.filter(key, key.matches('^(cni\\.projectcalico\\.org[/]podIPs?|k8s\\.ovn\\.org[/]pod-networks|vpc\\.amazonaws\\.com[/]pod-eni)$|\\.kubernetes\\.io[/](ip_address|mac_address|logical_switch)$') && !('network-annotation=' + key in variables.pods_tokens))
      name: pods_addressRecords
    - expression: variables.pods_spec.?volumes.orValue([]).filter(v, v.exists(source, source in ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'fc', 'flexVolume', 'gcePersistentDisk', 'gitRepo', 'glusterfs', 'iscsi', 'nfs', 'portworxVolume', 'rbd', 'vsphereVolume'] && !('volume=' + source in variables.pods_tokens)))
      name: pods_fetched
    - expression: variables.pods_spec.?volumes.orValue([]) .filter(v, has(v.csi) && !(v.csi.driver in ['csi.cert-manager.io', 'csi.oneagent.dynatrace.com', 'csi.sharedresource.openshift.io', 'csi.spiffe.io', 'csi.vso.hashicorp.com', 'gcsfuse.csi.storage.gke.io', 'k8s.csi.datadoghq.com', 'secrets-store-gke.csi.k8s.io', 'secrets-store.csi.k8s.io', 'spiffe.csi.cert-manager.io', 'workloadcertificates.security.cloud.google.com']) && !('csi-driver=' + v.csi.driver in variables.pods_tokens))
      name: pods_mounted
    - expression: variables.pods_containers.filter(c, ![c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop].all(h, !h.hasValue() || (!h.value().?httpGet.?host.hasValue() && !h.value().?tcpSocket.?host.hasValue())))
      name: pods_callingHosts
    - expression: dyn((!has(variables.pods_spec.nodeName))) == true
      name: podsHolds0
    - expression: dyn((size(variables.pods_asked) == 0 || size(variables.pods_offering) > 0)) == true
      name: podsHolds1
    - expression: dyn((size(variables.pods_asked) == 0 || size(variables.pods_offering) == 0 || variables.pods_offering.exists(p, (p[3] == '' || variables.pods_containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1'])))))) == true
      name: podsHolds2
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (!variables.pods_judgePlacement || variables.pods_pinned.all(p, (p[3] == '' || variables.pods_containers.all(c, p[3].split(',').all(r, c.?resources.?limits[?r].orValue('0') in ['0', '1'])))))) == true
      name: podsHolds3
    - expression: dyn((!has(variables.pods_spec.resourceClaims) || size(variables.pods_tokens.filter(token, token.startsWith('device-class=')).map(token, token.substring(13))) > 0)) == true
      name: podsHolds4
    - expression: "dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (variables.pods_newTolerations.all(t, has(t.key) && (!(t.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/controlplane', 'node-role.kubernetes.io/etcd', 'node-role.kubernetes.io/infra', 'node-role.kubernetes.io/master', 'CriticalAddonsOnly', 'components.gke.io/gke-managed-components']) || (variables.pods_gated ? variables.pods_pools : variables.pods_pinned).exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '='))))))) == true"
      name: podsHolds5
    - expression: dyn((variables.pods_newTolerations.all(t, t.?key.orValue('') != 'gpu-tenancy/pool' || (t.?operator.orValue('Equal') == 'Equal' && variables.pods_pools.exists(p, p[0] == t.?value.orValue('')))) && (!variables.pods_judgePlacement || !('gpu-tenancy/pool' in variables.pods_selector) || variables.pods_pools.exists(p, p[0] == variables.pods_selector['gpu-tenancy/pool'])))) == true
      name: podsHolds6
    - expression: dyn((variables.pods_newTolerations.filter(t, t.?key.orValue('').endsWith('/pool') && t.key != 'gpu-tenancy/pool').all(t, t.?operator.orValue('Equal') == 'Equal' && variables.pods_pools.exists(p, p[0] == t.?value.orValue('')) || variables.pods_pools.exists(p, p[6].split(',').exists(taint, taint.startsWith(t.key + '=')))))) == true
      name: podsHolds7
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || ((!variables.pods_judgePlacement || (size(variables.pods_asked) == 0 && !('confined' in variables.pods_tokens)) || variables.pods_pinned.exists(p, variables.pods_asked.all(r, r in p[2].split(',')))) && (variables.pods_gated || size(variables.pods_pinned) > 0 || !variables.pods_newTolerations.exists(t, t.?key.orValue('') in ['dedicated'])))) == true
      name: podsHolds8
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (!variables.pods_judgePlacement || size(variables.pods_asked) == 0 || variables.pods_pinned.all(p, p[4] in ['', string(variables.final_priorityClassName.?priorityClassName.orValue(''))]))) == true
      name: podsHolds9
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || (!variables.pods_judgePlacement || size(variables.pods_asked) == 0 || !variables.final_priorityClassName.?priorityClassName.orValue('').startsWith('gpu-tenancy-pool-') || variables.pods_pinned.all(p, ('gpu-tenancy-pool-' + p[0]) == variables.final_priorityClassName.priorityClassName))) == true
      name: podsHolds10
    - expression: dyn(([string(variables.pod.spec.?runtimeClassName.orValue(''))].all(name, !(name in ['', 'nvidia', 'nvidia-cdi', 'nvidia-legacy']) && !name.startsWith('gpu-tenancy-pool-')) && size(variables.pods_pinned) == 0) || ((!variables.pods_judgePlacement || variables.pods_tokens.filter(token, token.startsWith('sandbox=')).map(token, token.substring(8)).all(name, name == string(variables.final_runtimeClassName.?runtimeClassName.orValue('')))) && variables.pods_pools.all(p, p[5] in ['', string(variables.final_runtimeClassName.?runtimeClassName.orValue(''))] || !((variables.pods_judgePlacement && p in variables.pods_pinned) || variables.pods_newTolerations.exists(t, t.?key.orValue('') == 'gpu-tenancy/pool' && t.?value.orValue('') == p[0]))))) == true
      name: podsHolds11
    - expression: dyn((size(variables.pods_selectingDevices) == 0)) == true
      name: podsHolds12
    - expression: dyn((size(variables.pods_deviceAnnotations) == 0)) == true
      name: podsHolds13
    - expression: "dyn((variables.pods_newAnnotations.all(key, key in ['k8s.v1.cni.cncf.io/networks', 'v1.multus-cni.io/default-network'] ? variables.pod.metadata.annotations[key].split(',').all(item, item.trim() == '' || (item.trim().matches('^[-a-z0-9./]+(@[-a-z0-9]+)?$') && ('attachment=' + item.trim().split('@')[0] in variables.pods_tokens))) : key != 'networking.gke.io/interfaces' || [variables.pod.metadata.annotations[key].findAll('[^[:space:]]+').join()].all(json, json.matches('^\\\\[(\\\\{\"interfaceName\":\"[a-z0-9]+\",\"network\":\"[-a-z0-9.]+\"\\\\},?)*\\\\]$') && json.findAll('\"network\":\"[^\"]+').all(item, item.substring(11) == 'default' || ('attachment=' + item.substring(11) in variables.pods_tokens)))))) == true"
      name: podsHolds14
    - expression: dyn((size(variables.pods_addressRequests) == 0 || false)) == true
      name: podsHolds15
    - expression: dyn((size(variables.pods_addressRecords) == 0 || false)) == true
      name: podsHolds16
    - expression: dyn((!has(variables.final_priorityClassName.priorityClassName) || variables.final_priorityClassName.priorityClassName in [] || ('priority-class=' + variables.final_priorityClassName.priorityClassName in variables.pods_tokens) || variables.pods_pools.exists(p, ('gpu-tenancy-pool-' + p[0]) == variables.final_priorityClassName.priorityClassName))) == true
      name: podsHolds17
    - expression: dyn((!has(variables.final_runtimeClassName.runtimeClassName) || variables.final_runtimeClassName.runtimeClassName in [] || ('runtime-class=' + variables.final_runtimeClassName.runtimeClassName in variables.pods_tokens))) == true
      name: podsHolds18
    - expression: dyn((variables.pods_spec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) .all(term, (!has(term.namespaceSelector) || term.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('') == request.namespace || term.namespaceSelector.?matchExpressions.orValue([]).exists(e, e.key == 'kubernetes.io/metadata.name' && e.operator == 'In' && e.?values.orValue([]).all(name, name == request.namespace))) && term.?namespaces.orValue([]).all(name, name == request.namespace)))) == true
      name: podsHolds19
    - expression: dyn((size(variables.pods_fetched) == 0)) == true
      name: podsHolds20
    - expression: dyn((size(variables.pods_mounted) == 0)) == true
      name: podsHolds21
    - expression: dyn((size(variables.pods_callingHosts) == 0)) == true
      name: podsHolds22
    - expression: dyn((size(variables.pods_asked) == 0 || !(request.resource.resource in ['daemonsets']) || (dyn(null) != null && dyn(dyn(null).metadata).?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')) || ('drain=' + 'DAEMON_SET' in variables.pods_tokens))) == true
      name: podsHolds23
    - expression: dyn((size(variables.pods_asked) == 0 || variables.pods_newTolerations.all(t, t.?key.orValue('') != 'node.kubernetes.io/unschedulable') || ('drain=' + 'CORDON_TOLERATION' in variables.pods_tokens) || (('drain=' + 'DAEMON_SET' in variables.pods_tokens) && (request.resource.resource in ['daemonsets'])))) == true
      name: podsHolds24
    - expression: dyn((size(variables.pods_asked) == 0 || variables.pods_spec.?terminationGracePeriodSeconds.orValue(0) <= 21600 || ('drain=' + 'LONG_GRACE_PERIOD' in variables.pods_tokens))) == true
      name: podsHolds25
    - expression: dyn(namespaceObject.metadata).?annotations[?'gpu-tenancy/rules'].orValue('').split('\n')
      name: baseline_tokens
    - expression: dyn(variables.pod.spec)
      name: baseline_spec
    - expression: dyn(variables.pod.metadata).?annotations.orValue({})
      name: baseline_annotations
    - expression: variables.baseline_spec.containers + variables.baseline_spec.?initContainers.orValue([]) + variables.baseline_spec.?ephemeralContainers.orValue([])
      name: baseline_containers
    - expression: ([variables.baseline_spec] + variables.baseline_containers).map(holder, holder.?securityContext.orValue({}))
      name: baseline_contexts
    - expression: dyn(variables.outsideBaseline || (![variables.baseline_spec.?hostNetwork, variables.baseline_spec.?hostPID, variables.baseline_spec.?hostIPC].exists(on, on.orValue(false)))) == true
      name: baselineHolds0
    - expression: dyn(variables.outsideBaseline || (!variables.baseline_contexts.exists(s, s.?privileged.orValue(false)))) == true
      name: baselineHolds1
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?capabilities.?add.orValue([]).all(name, name in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'] || ('capability=' + name in variables.baseline_tokens))))) == true
      name: baselineHolds2
    - expression: dyn(variables.outsideBaseline || (!variables.baseline_spec.?volumes.orValue([]).exists(v, has(v.hostPath)))) == true
      name: baselineHolds3
    - expression: dyn(variables.outsideBaseline || (variables.baseline_containers.all(c, c.?ports.orValue([]).all(port, port.?hostPort.orValue(0) == 0)))) == true
      name: baselineHolds4
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?seccompProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost']))) == true
      name: baselineHolds5
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?appArmorProfile.?type.orValue('RuntimeDefault') in ['RuntimeDefault', 'Localhost']) && variables.baseline_annotations.all(key, !key.startsWith('container.apparmor.security.beta.kubernetes.io/') || variables.baseline_annotations[key] in ['', 'runtime/default'] || variables.baseline_annotations[key].startsWith('localhost/')))) == true
      name: baselineHolds6
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, !has(s.seLinuxOptions) || (!has(s.seLinuxOptions.user) && !has(s.seLinuxOptions.role) && s.seLinuxOptions.?type.orValue('') in ['', 'container_init_t', 'container_kvm_t', 'container_t', 'container_engine_t'])))) == true
      name: baselineHolds7
    - expression: dyn(variables.outsideBaseline || (variables.baseline_contexts.all(s, s.?procMount.orValue('Default') == 'Default'))) == true
      name: baselineHolds8
    - expression: dyn(variables.outsideBaseline || (variables.baseline_spec.?securityContext.?sysctls.orValue([]).all(s, s.name in ['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ping_group_range', 'net.ipv4.tcp_syncookies', 'net.ipv4.ip_local_reserved_ports', 'net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_intvl', 'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_keepalive_time', 'net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem']))) == true
      name: baselineHolds9
    - expression: dyn(variables.outsideBaseline || (!variables.baseline_contexts.exists(s, s.?windowsOptions.?hostProcess.orValue(false)))) == true
      name: baselineHolds10
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 037bf96e50474bc7
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-tenant-labels
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || !('gpu-tenancy/tenant' in dyn(oldObject.metadata).?labels.orValue({}))
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - namespaces
          - namespaces/status
          - namespaces/finalize
        scope: "*"
  validations:
    - expression: authorizer.group('').resource('namespaces').check('patch').allowed() || authorizer.group('').resource('namespaces').check('update').allowed()
      message: "[tenant-label] the label gpu-tenancy/tenant lets a namespace's pods onto the pools; remove it, or ask the platform to declare the namespace"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 1529db0bc2a0df9d
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-unmanaged-pods
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "(oldObject == null && has(object.spec.nodeName)) || dyn(object.spec).?tolerations.orValue([]).exists(t, (has(t.key) ? t.key in ['gpu-tenancy/pool', 'dedicated'] : true) && (oldObject == null || !(t in dyn(oldObject.spec).?tolerations.orValue([]))))"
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
    gpu-tenancy/digest: 4fa6badad26ecdd8
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-unmanaged-tolerations
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "dyn(object.spec).?tolerations.orValue([]).exists(t, (has(t.key) ? t.key in ['gpu-tenancy/pool', 'dedicated'] : true) && (oldObject == null || !(t in dyn(oldObject.spec).?tolerations.orValue([]))))"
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
    owner: platform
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
    owner: platform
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
    gpu-tenancy/digest: a2cd34e1686ecc7a
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-bindings.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Allow
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-bindings
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: f53a023769dc9679
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-bindings.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Allow
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-bindings
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 929f320d70edf1e4
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: c2b0865a8360084b
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-claims.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-claims
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: bd3d2d166a09d3b5
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-claims.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-claims
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 8e421a4e17179541
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-external-namespaces
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
            - external
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Deny
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-external-namespaces
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: e79bac057ded5f0c
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-external-objects
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
            - external
    objectSelector: {}
  policyName: gpu-tenancy-external-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 563e1ead85c2ee51
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-inactive-namespaces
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
  policyName: gpu-tenancy-inactive-namespaces
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: c5c34350ef4dfea3
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-inactive-namespaces.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-inactive-namespaces
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: d1d750236c1c36f9
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-inactive-namespaces.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-inactive-namespaces
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 2b152245dd44267f
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: 05aa552ea66db795
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-managed-objects.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-managed-objects
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 296c72b6a3ba6be2
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-managed-objects.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-managed-objects
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 641073d33af8fede
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: 86017cfeaf761aa9
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-namespaces.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
  policyName: gpu-tenancy-namespaces
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 38d992174b95c5df
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-namespaces.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
  policyName: gpu-tenancy-namespaces
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: a9edefe187aaec65
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: 0eb6e33bb0860407
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-network-policies.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-network-policies
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 4eea084bca00d818
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-network-policies.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-network-policies
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: e2e31e2fced392cc
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-new-claims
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
  policyName: gpu-tenancy-new-claims
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: b5013f62d9e6794e
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-new-claims.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Allow
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-new-claims
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 311bbd2622a7cee8
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-new-claims.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Allow
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-new-claims
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 51dcfc2e4fae217a
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: f85c1eb90cf9070e
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-own-objects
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
  policyName: gpu-tenancy-own-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: d6e433c29228bea6
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-own-objects.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-own-objects
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 7acf7d372b3f2a51
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-own-objects.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-own-objects
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 6a820fe2760b4d8e
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pod-deletions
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
  policyName: gpu-tenancy-pod-deletions
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 98ef09fd0f2b15b2
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pod-deletions.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-pod-deletions
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 0f937ea06905fb03
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pod-deletions.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-pod-deletions
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 954542332262d550
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: df113fb51387dec4
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pod-updates.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-pod-updates
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 8f4d691daa912ed2
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pod-updates.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-pod-updates
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: caf26366776768ab
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: e048dab2dd3b88e1
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pods.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Allow
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-pods
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 243b9d58de3ffd9b
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pods.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  paramRef:
    parameterNotFoundAction: Allow
    selector:
      matchLabels:
        gpu-tenancy/active: "true"
        gpu-tenancy/stage: access
  policyName: gpu-tenancy-pods
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 32d863624132d9aa
  labels:
    gpu-tenancy/stage: guards
    owner: platform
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
    gpu-tenancy/digest: 828b2356e8aab8e2
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-services.audit
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - audit
    objectSelector: {}
  policyName: gpu-tenancy-services
  validationActions:
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 1bb4d4b8534ec8bb
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-services.warn
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: gpu-tenancy/tenant
          operator: Exists
        - key: gpu-tenancy/admission
          operator: In
          values:
            - warn
    objectSelector: {}
  policyName: gpu-tenancy-services
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: ef0ce7cfdf8f84bb
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-templates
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
  policyName: gpu-tenancy-templates
  validationActions:
    - Warn
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/digest: 9d8d0866327853fa
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-tenant-labels
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - external
  policyName: gpu-tenancy-tenant-labels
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
    owner: platform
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
    owner: platform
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
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|leaving-dev||||
      cidr|169.254.169.253/32||TCP-53-53,UDP-53-53|4:10101001111111101010100111111101|
    gpu-tenancy/ingress: namespace|leaving-dev||||
    gpu-tenancy/pools: open|gpu-tenancy/pool=open|nvidia.com/mig-3g.40gb|nvidia.com/mig-3g.40gb|||gpu-tenancy/pool=open=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"open"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"open","effect":"NoSchedule"}],"runtimeClassName":"gvisor"}
    gpu-tenancy/rules: |-
      sandbox=gvisor
      runtime-class=gvisor
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: leaving
    kubernetes.io/metadata.name: leaving
    owner: platform
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: leaving
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: |-
      namespace|leaving||||
      cidr|169.254.169.253/32||TCP-53-53,UDP-53-53|4:10101001111111101010100111111101|
    gpu-tenancy/ingress: namespace|leaving||||
    gpu-tenancy/pools: open|gpu-tenancy/pool=open|||||gpu-tenancy/pool=open=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"open"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"open","effect":"NoSchedule"}],"runtimeClassName":"gvisor"}
    gpu-tenancy/rules: |-
      sandbox=gvisor
      runtime-class=gvisor
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: leaving
    kubernetes.io/metadata.name: leaving-dev
    owner: platform
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/warn: baseline
  name: leaving-dev
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: cidr|169.254.169.253/32||TCP-53-53,UDP-53-53|4:10101001111111101010100111111101|
    gpu-tenancy/pools: old|rack=old|nvidia.com/gpu||||dedicated=gpu=NoSchedule||{"nodeSelector":{"rack":"old"},"tolerations":[{"key":"dedicated","operator":"Equal","value":"gpu","effect":"NoSchedule"}]}
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/admission: audit
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: logged
    kubernetes.io/metadata.name: logged
    owner: platform
    pod-security.kubernetes.io/audit: baseline
  name: logged
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: cidr|169.254.169.253/32||TCP-53-53,UDP-53-53|4:10101001111111101010100111111101|
    gpu-tenancy/pools: old|rack=old|nvidia.com/gpu||||dedicated=gpu=NoSchedule||{"nodeSelector":{"rack":"old"},"tolerations":[{"key":"dedicated","operator":"Equal","value":"gpu","effect":"NoSchedule"}]}
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/admission: "off"
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: unchecked
    kubernetes.io/metadata.name: unchecked
    owner: platform
  name: unchecked
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-20"
    gpu-tenancy/egress: cidr|169.254.169.253/32||TCP-53-53,UDP-53-53|4:10101001111111101010100111111101|
    gpu-tenancy/pools: old|rack=old|nvidia.com/gpu||||dedicated=gpu=NoSchedule||{"nodeSelector":{"rack":"old"},"tolerations":[{"key":"dedicated","operator":"Equal","value":"gpu","effect":"NoSchedule"}]}
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/admission: warn
    gpu-tenancy/stage: guards
    gpu-tenancy/tenant: warned
    kubernetes.io/metadata.name: warned
    owner: platform
    pod-security.kubernetes.io/audit: baseline
    pod-security.kubernetes.io/warn: baseline
  name: warned
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-debug
rules:
  - apiGroups:
      - ""
    resources:
      - pods/ephemeralcontainers
      - pods/resize
    verbs:
      - get
      - patch
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-mark
rules:
  - apiGroups:
      - gpu-tenancy
    resources:
      - marks
    verbs:
      - get
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: cluster
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-cluster
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":2,"spec":{"name":"migrating","writtenBy":"0.2.0","kubernetesVersion":"1.33","gpuStack":"OPERATOR","allocation":"DEVICE_PLUGIN","operatorNamespace":"gpu-operator","recordNamespace":"gpu-operator","operator":{"operator":{},"driver":{},"toolkit":{"version":"v1.17.8"},"driverPreinstalled":true,"toolkitPreinstalled":true,"rebootForMig":false,"cdi":true},"openShift":false,"nodeLabelPrefix":"gpu-tenancy","nodeTaintPrefix":"gpu-tenancy","enforcement":"DENY","mutation":false,"tolerationOnly":true,"systemNamespaces":["gpu-operator","kube-system"],"reservedTaints":[],"priorityClasses":[],"runtimeClasses":[],"dns":[{"peer":{"kind":"cidr","cidr":"169.254.169.253/32","except":[]},"ports":[{"protocol":"TCP","port":53},{"protocol":"UDP","port":53}]}],"acknowledged":{"container-escape":"the next image has the fix"}},"status":{"isolation":"enforced","toolkitHardening":"unverified"}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-device-plugin
  namespace: gpu-operator
data:
  mig-x2-0995ae7121: |
    flags:
      migStrategy: mixed
    sharing:
      timeSlicing:
        failRequestsGreaterThanOne: true
        renameByDefault: false
        resources:
          - name: nvidia.com/mig-3g.40gb
            replicas: 2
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
    owner: platform
  name: gpu-tenancy-mig
  namespace: gpu-operator
data:
  config.yaml: |
    mig-configs:
      all-disabled:
        - devices: all
          mig-enabled: false
      layout-f869567e10:
        - devices: all
          mig-devices:
            3g.40gb: 2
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
    owner: platform
  name: gpu-tenancy-pool-burst
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":2,"spec":{"name":"burst","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"whole"},"nodes":{"kind":"karpenter","count":2,"nodeClassRef":{"group":"karpenter.k8s.aws","kind":"EC2NodeClass","name":"gpu"},"requirements":[{"key":"karpenter.k8s.aws/instance-family","operator":"In","values":["g6"]},{"key":"karpenter.sh/capacity-type","operator":"In","values":["spot"]},{"key":"node.kubernetes.io/instance-type","operator":"In","values":["g6.12xlarge"]}],"startupTaints":[{"key":"node.cilium.io/agent-not-ready","value":"true","effect":"NoExecute"}]}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pool-old
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"old","gpu":{"name":"L4","memoryGb":24,"productLabels":["NVIDIA-L4"],"mpsMaxReplicas":48},"gpusPerNode":4,"division":{"kind":"whole"},"nodes":{"kind":"existing","count":2,"labels":{"rack":"old"},"taints":[{"key":"dedicated","value":"gpu","effect":"NoSchedule"}]}}}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/record: pool
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pool-open
  namespace: gpu-operator
data:
  record.json: '{"formatVersion":1,"spec":{"name":"open","gpu":{"name":"A100-80GB","memoryGb":80,"productLabels":["NVIDIA-A100-SXM4-80GB","NVIDIA-A100-80GB-PCIe"],"mpsMaxReplicas":48,"mig":{"computeSlices":7,"memorySlices":8,"profiles":[{"name":"1g.10gb","computeSlices":1,"memorySlices":1,"maxInstances":7},{"name":"1g.10gb+me","computeSlices":1,"memorySlices":1,"maxInstances":1},{"name":"1g.20gb","computeSlices":1,"memorySlices":2,"maxInstances":4},{"name":"2g.20gb","computeSlices":2,"memorySlices":2,"maxInstances":3},{"name":"3g.40gb","computeSlices":3,"memorySlices":4,"maxInstances":2},{"name":"4g.40gb","computeSlices":4,"memorySlices":4,"maxInstances":1},{"name":"7g.80gb","computeSlices":7,"memorySlices":8,"maxInstances":1}]}},"gpusPerNode":2,"division":{"kind":"mig","layouts":[{"3g.40gb":2}],"replicas":2,"unrenamed":true},"nodes":{"kind":"provisioned","count":1},"tainted":false}}'
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-20"
  labels:
    gpu-tenancy/stage: guards
    owner: platform
  name: gpu-tenancy-pool-burst
description: Counts a pod against its tenant's quota on pool burst.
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
    owner: platform
  name: gpu-tenancy-pool-old
description: Counts a pod against its tenant's quota on pool old.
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
    owner: platform
  name: gpu-tenancy-pool-open
description: Counts a pod against its tenant's quota on pool open.
preemptionPolicy: PreemptLowerPriority
value: 0
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: external
    owner: platform
  name: external-allow
  namespace: external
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
        - ipBlock:
            cidr: 169.254.169.253/32
    - ports:
        - port: 80
          protocol: TCP
      to:
        - ipBlock:
            cidr: 169.254.170.23/32
    - ports:
        - port: 80
          protocol: TCP
      to:
        - ipBlock:
            cidr: fd00:ec2::23/128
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
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: external
    owner: platform
  name: external-default-deny
  namespace: external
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
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-allow
  namespace: leaving
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: leaving-dev
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 169.254.169.253/32
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: leaving-dev
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-default-deny
  namespace: leaving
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
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-dev-allow
  namespace: leaving-dev
spec:
  egress:
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: leaving
    - ports:
        - port: 53
          protocol: TCP
        - port: 53
          protocol: UDP
      to:
        - ipBlock:
            cidr: 169.254.169.253/32
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: leaving
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-dev-default-deny
  namespace: leaving-dev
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
    gpu-tenancy/tenant: logged
    owner: platform
  name: logged-allow
  namespace: logged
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
        - ipBlock:
            cidr: 169.254.169.253/32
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
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: logged
    owner: platform
  name: logged-default-deny
  namespace: logged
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
    gpu-tenancy/tenant: warned
    owner: platform
  name: warned-allow
  namespace: warned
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
        - ipBlock:
            cidr: 169.254.169.253/32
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
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "-10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: warned
    owner: platform
  name: warned-default-deny
  namespace: warned
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: burst=nvidia.com/gpu
    gpu-tenancy/egress: |-
      cidr|169.254.169.253/32||TCP-53-53,UDP-53-53|4:10101001111111101010100111111101|
      cidr|169.254.170.23/32||TCP-80-80|4:10101001111111101010101000010111|
      cidr|fd00:ec2::23/128||TCP-80-80|6:11111101000000000000111011000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100011|
    gpu-tenancy/namespace-labels: gpu-tenancy/tenant=external,gpu-tenancy/admission=,gpu-tenancy/baseline=,pod-security.kubernetes.io/enforce=baseline
    gpu-tenancy/pools: burst|gpu-tenancy/pool=burst|nvidia.com/gpu||||gpu-tenancy/pool=burst=NoSchedule||{"nodeSelector":{"gpu-tenancy/pool":"burst"},"tolerations":[{"key":"gpu-tenancy/pool","operator":"Equal","value":"burst","effect":"NoSchedule"}]}
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"external","namespaces":["external"],"createNamespace":false,"isolation":"DEVICE","admins":{"groups":["external"]},"egress":[{"peer":{"kind":"cidr","cidr":"169.254.170.23/32","except":[]},"ports":[{"protocol":"TCP","port":80}]},{"peer":{"kind":"cidr","cidr":"fd00:ec2::23/128","except":[]},"ports":[{"protocol":"TCP","port":80}]}],"grants":[{"pool":"burst","amounts":{"gpus":4},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"enforced"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: external
    owner: platform
  name: external-quota
  namespace: external
spec:
  hard:
    requests.nvidia.com/gpu: "4"
    requests.nvidia.com/mig-3g.40gb: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: open=nvidia.com/mig-3g.40gb
    gpu-tenancy/record: '{"formatVersion":2,"spec":{"name":"leaving","namespaces":["leaving","leaving-dev"],"isolation":"NONE","admins":{"groups":["leaving"]},"runtimeClass":"gvisor","suspended":true,"grants":[{"pool":"open","amounts":{"3g.40gb":4},"guaranteed":{},"split":{"leaving":{"3g.40gb":4}},"isDefault":false}]},"status":{"isolation":"enforced"}}'
    gpu-tenancy/suspended: "true"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-quota
  namespace: leaving
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/mig-3g.40gb: "4"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: nothing
    gpu-tenancy/suspended: "true"
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-dev-quota
  namespace: leaving-dev
spec:
  hard:
    requests.nvidia.com/gpu: "0"
    requests.nvidia.com/mig-3g.40gb: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: old=nvidia.com/gpu
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"logged","namespaces":["logged"],"isolation":"DEVICE","admins":{"groups":["logged"]},"enforcement":{"admission":"AUDIT","podSecurity":"AUDIT"},"grants":[{"pool":"old","amounts":{"gpus":2},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"placement-only"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: logged
    owner: platform
  name: logged-quota
  namespace: logged
spec:
  hard:
    requests.nvidia.com/gpu: "2"
    requests.nvidia.com/mig-3g.40gb: "0"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"unchecked","namespaces":["unchecked"],"isolation":"DEVICE","admins":{"groups":["unchecked"]},"enforcement":{"admission":"OFF","podSecurity":"OFF","network":false,"quota":false},"grants":[{"pool":"old","amounts":{"gpus":2},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"placement-only"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: unchecked
    owner: platform
  name: unchecked-quota
  namespace: unchecked
spec: {}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
    gpu-tenancy/counted: old=nvidia.com/gpu
    gpu-tenancy/record: '{"formatVersion":1,"spec":{"name":"warned","namespaces":["warned"],"isolation":"DEVICE","admins":{"groups":["warned"]},"enforcement":{"admission":"WARN","podSecurity":"WARN"},"grants":[{"pool":"old","amounts":{"gpus":2},"guaranteed":{},"isDefault":false}]},"status":{"isolation":"placement-only"}}'
  labels:
    gpu-tenancy/active: "true"
    gpu-tenancy/record: tenant
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: warned
    owner: platform
  name: warned-quota
  namespace: warned
spec:
  hard:
    requests.nvidia.com/gpu: "2"
    requests.nvidia.com/mig-3g.40gb: "0"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: external
    owner: platform
  name: external-active
  namespace: external
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: external
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: external
    owner: platform
  name: external-admins
  namespace: external
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: external
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: external
    owner: platform
  name: external.gpu-tenancy-debug
  namespace: external
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: external
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-active
  namespace: leaving
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-admins
  namespace: leaving
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: leaving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving.gpu-tenancy-debug
  namespace: leaving
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: leaving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-dev-active
  namespace: leaving-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-dev-admins
  namespace: leaving-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: leaving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: leaving
    owner: platform
  name: leaving-dev.gpu-tenancy-debug
  namespace: leaving-dev
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: leaving
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: logged
    owner: platform
  name: logged-active
  namespace: logged
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: logged
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: logged
    owner: platform
  name: logged-admins
  namespace: logged
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: logged
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: logged
    owner: platform
  name: logged.gpu-tenancy-debug
  namespace: logged
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: logged
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: unchecked
    owner: platform
  name: unchecked-active
  namespace: unchecked
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: unchecked
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: unchecked
    owner: platform
  name: unchecked-admins
  namespace: unchecked
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: unchecked
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: unchecked
    owner: platform
  name: unchecked.gpu-tenancy-debug
  namespace: unchecked
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: unchecked
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: warned
    owner: platform
  name: warned-active
  namespace: warned
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-mark
subjects:
  - kind: ServiceAccount
    name: warned
    namespace: gpu-tenancy-marks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: warned
    owner: platform
  name: warned-admins
  namespace: warned
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: warned
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: "-10"
  labels:
    gpu-tenancy/stage: access
    gpu-tenancy/tenant: warned
    owner: platform
  name: warned.gpu-tenancy-debug
  namespace: warned
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gpu-tenancy-debug
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: warned
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "10"
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    gpu-tenancy/stage: access
    owner: platform
  name: burst
spec:
  disruption:
    budgets:
      - nodes: 10%
      - nodes: "0"
        reasons:
          - Drifted
    consolidateAfter: 10m
    consolidationPolicy: WhenEmpty
  limits:
    nodes: "2"
    nvidia.com/gpu: "8"
  template:
    metadata:
      labels:
        gpu-tenancy/pool: burst
        nvidia.com/device-plugin.config: unshared
    spec:
      expireAfter: Never
      nodeClassRef:
        group: karpenter.k8s.aws
        kind: EC2NodeClass
        name: gpu
      requirements:
        - key: karpenter.k8s.aws/instance-family
          operator: In
          values:
            - g6
        - key: karpenter.k8s.aws/instance-gpu-count
          operator: In
          values:
            - "4"
        - key: karpenter.k8s.aws/instance-gpu-name
          operator: In
          values:
            - l4
        - key: karpenter.sh/capacity-type
          operator: In
          values:
            - spot
        - key: node.kubernetes.io/instance-type
          operator: In
          values:
            - g6.12xlarge
      startupTaints:
        - effect: NoExecute
          key: node.cilium.io/agent-not-ready
          value: "true"
      taints:
        - effect: NoSchedule
          key: gpu-tenancy/pool
          value: burst
