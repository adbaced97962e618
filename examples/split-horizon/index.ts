// A platform team's component, for a domain that has both a public and a private zone.
//
//   pulumi config set domain example.com
import * as pulumi from "@pulumi/pulumi";
import { WebApp } from "./web-app";

const domain = new pulumi.Config().require("domain");

export const shop = new WebApp("shop", { domain, public: true }).hostname;
export const admin = new WebApp("admin", { domain, public: false }).hostname;
