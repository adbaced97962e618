import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { KubernetesDns } from "pulumi-kube-route53";
import { readDump } from "./dump";

const config = new pulumi.Config();

const dns = new KubernetesDns("cluster", {
  zones: config.getObject<string[]>("zones") ?? ["example.com"],
  objects: readDump(config.get("dump") ?? join(__dirname, "cluster.yaml")),
});

export const hostnames = dns.hostnames;
