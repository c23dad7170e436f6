apiVersion: v1
kind: Node
metadata:
  name: a-1
  labels: { rack: a }
---
apiVersion: v1
kind: Node
metadata:
  name: a-2
  labels: { rack: a, gpu: h100 }
---
apiVersion: v1
kind: Node
metadata:
  name: b-1
  labels: { rack: b }
---
apiVersion: v1
kind: Node
metadata:
  name: b-2
  labels: { rack: b }
---
apiVersion: v1
kind: Node
metadata:
  name: b-3
  labels: { rack: b }
---
apiVersion: v1
kind: Node
metadata:
  name: c-1
  labels: { rack: c }
