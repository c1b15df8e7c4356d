# Spreads connections: all the calls of one gRPC channel go to one pod, until it reconnects.
apiVersion: v1
kind: Service
metadata:
  name: cardhall-engine
spec:
  selector: { app.kubernetes.io/name: cardhall-engine }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc }
---
# Spreads calls: its name gives the address of every ready pod, for a client with gRPC's round_robin policy.
apiVersion: v1
kind: Service
metadata:
  name: cardhall-engine-pods
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: cardhall-engine }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc }
