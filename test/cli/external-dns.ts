/** The Deployment of an external-dns for AWS with these arguments. */
export const deployment = (args: unknown[], container = {}, name = "external-dns") => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name, namespace: "dns" },
  spec: { template: { spec: { containers: [{ name: "external-dns", args, ...container }] } } },
});
