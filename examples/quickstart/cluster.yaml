# kubectl get services,ingresses --all-namespaces -o yaml
apiVersion: v1
items:
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        external-dns.alpha.kubernetes.io/hostname: api.example.com
        service.beta.kubernetes.io/aws-load-balancer-type: nlb
      name: api
      namespace: shop
    spec:
      clusterIP: 10.100.41.7
      ports:
        - port: 443
          protocol: TCP
          targetPort: 8443
      selector:
        app: api
      type: LoadBalancer
    status:
      loadBalancer:
        ingress:
          - hostname: api-0123456789abcdef.elb.us-east-1.amazonaws.com
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        external-dns.alpha.kubernetes.io/hostname: mqtt.example.com
        external-dns.alpha.kubernetes.io/ttl: "60"
      name: mqtt
      namespace: devices
    spec:
      clusterIP: 10.100.12.80
      ports:
        - port: 8883
          protocol: TCP
          targetPort: 8883
      selector:
        app: mqtt
      type: LoadBalancer
    status:
      loadBalancer:
        ingress:
          - ip: 203.0.113.10
          - ip: 203.0.113.11
  - apiVersion: v1
    kind: Service
    metadata:
      name: storefront
      namespace: shop
    spec:
      clusterIP: 10.100.200.3
      ports:
        - port: 80
          protocol: TCP
          targetPort: 8080
      selector:
        app: storefront
      type: ClusterIP
    status:
      loadBalancer: {}
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: storefront
      namespace: shop
    spec:
      defaultBackend:
        service:
          name: storefront
          port:
            number: 80
      ingressClassName: alb
      rules:
        - host: "*.apps.example.com"
        # Outside the zone: it is skipped with a warning, and the rest is published.
        - host: shop.partner.test
    status:
      loadBalancer:
        ingress:
          - hostname: k8s-shop-storefro-0123456789-1234567890.us-east-1.elb.amazonaws.com
kind: List
metadata:
  resourceVersion: ""
