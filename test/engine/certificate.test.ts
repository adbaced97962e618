import { expect, test } from "vitest";
import { scenario } from "../support";

const TOKENS = { "example.com": "a", "shop.example.com": "b", "example.org": "c" };

/** As with ACM, the domains are known in a preview and their records are not. A change replaces it. */
function certificate(name, domains, { fails = false, late = false, args = "" } = {}) {
  const options = domains.map((domainName) => {
    const base = domainName.replace("*.", "");
    const [resourceRecordName, resourceRecordValue] = [base, "acm.test"].map((end) => `_${TOKENS[base]}.${end}.`);
    return { domainName, resourceRecordName, resourceRecordValue };
  });
  const [domainName, ...others] = domains.map((domain) => JSON.stringify(domain));
  return `{
    const { value } = new Upstream("${name}", ${JSON.stringify({ value: options, fails, replace: true })});
    const subjectAlternativeNames = ${late ? `value.apply(() => [${others}])` : `[${others}]`};
    const certificate = { domainName: ${domainName}, subjectAlternativeNames, domainValidationOptions: value };
    exports.${name} = new (require("pulumi-kube-route53").CertificateDns)("${name}", { certificate, ${args} }).fqdns;
  }`;
}

const [A, B, C] = Object.entries(TOKENS).map(([domain, token]) => `_${token}.${domain} CNAME _${token}.acm.test`);
const ALL = ["example.com", "*.example.com", "shop.example.com", "example.org"];
const FAILING = certificate("shop", ALL, { fails: true, late: true }) + certificate("cdn", ["*.example.com"]);

test("validation records are shared, outlast a replacement or a failure, and go with the last certificate", () =>
  scenario({
    zones: [
      { name: "example.com", id: "ZCOM" },
      { name: "example.com", id: "ZPRIVATE", private: true },
      { name: "example.org", id: "ZORG" },
    ],
    steps: [
      {
        // The team has one record by hand, and one in the program.
        edit: { ZORG: [C] },
        program: `new DnsRecord("old", { name: "_b.shop.example.com", zone: "ZCOM", type: "CNAME", values: ["_b.acm.test"] });`,
        zone: { ZCOM: [B], ZPRIVATE: [], ZORG: [C] },
      },
      {
        program: certificate("shop", ALL, { args: "adopt: true" }) + certificate("cdn", ["*.example.com"]),
        preview: ["shop/example.com/public", "shop/shop.example.com/public", "shop/example.org/public"],
        zone: { ZCOM: [A, B], ZPRIVATE: [], ZORG: [C] },
        after: async ({ stack }) =>
          expect(await stack.outputs()).toEqual({
            shop: ["_a.example.com", "_c.example.org", "_b.shop.example.com"],
            cdn: ["_a.example.com"],
          }),
      },
      {
        program: FAILING,
        flags: ["--continue-on-error"],
        before: async ({ stack }) => {
          const { output } = await stack.preview({ program: FAILING });
          expect(output).toContain("this preview is incomplete");
          expect(output).not.toMatch(/route53:Record: \(delete/);
        },
        fails: "failed on purpose",
      },
      {
        program: certificate("shop", ["shop.example.com"]) + certificate("cdn", ["*.example.com", "example.com"]),
        zone: { ZCOM: [A, B], ZPRIVATE: [], ZORG: [] },
      },
    ],
    afterDestroy: { ZCOM: [], ZPRIVATE: [], ZORG: [] },
  }));
