# Two copies of a pipeline. Put in your own pipeline, image and Kafka. docs/deploying.md says how to update it.
apiVersion: v1
kind: ConfigMap
metadata:
  # Each edit gets a new name, so that a container that restarts keeps the pipeline that it had.
  name: orders-v1
immutable: true
data:
  pipeline.yaml: |
    version: 2
    name: orders
    connections:
      kafka: {bootstrap.servers: "${BOOTSTRAP_SERVERS}"}
    onError: {deadLetter: orders.dead}
    steps:
      - {id: placed, source: kafka, with: {topic: orders, spec: "shop:string, total:long"}}
      - {id: takings, stage: aggregate, with: {by: {shop: shop}, aggregates: {total: sum(total)}}}
      - {id: publish, stage: write-kafka, with: {topic: orders.takings, format: json}}
---
apiVersion: v1
kind: Service
metadata:
  name: orders
spec:
  clusterIP: None
  selector: {app: orders}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
---
# A copy's identity is in its state folder, so each pod needs a volume of its own that it gets back.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders
spec:
  serviceName: orders
  replicas: 2
  podManagementPolicy: Parallel
  # A copy with another layout refuses to join those that run, so a rolling update would stall at its first pod.
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
    spec:
      # A run gives up by itself 60 s after SIGTERM.
      terminationGracePeriodSeconds: 70
      automountServiceAccountToken: false
      # Kubernetes' variables for each service would be variables of the pipeline too.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: stagecraft
          image: stagecraft
          imagePullPolicy: IfNotPresent
          args: [run, /etc/stagecraft/pipeline.yaml, --state-dir, /var/lib/stagecraft, --metrics, "0.0.0.0:9464"]
          env:
            - {name: BOOTSTRAP_SERVERS, value: "kafka:9092"}
          ports:
            - {name: metrics, containerPort: 9464}
          # It passes once the JVM is up, however long the state then takes to restore.
          startupProbe:
            httpGet: {path: /health/live, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /health/ready, port: metrics}
            timeoutSeconds: 5
          # 1 GiB of heap, 256 MiB for RocksDB, and the rest for the JVM itself and the page cache.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: pipeline, mountPath: /etc/stagecraft, readOnly: true}
            - {name: state, mountPath: /var/lib/stagecraft}
            # Native libraries and bundles are unpacked here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: pipeline, configMap: {name: orders-v1}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
