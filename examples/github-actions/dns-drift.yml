# Fails when the zone is not as the stack declares it. It writes nothing, to the zone or to the stack.
# Copy it to .github/workflows/. docs/pull-requests.md lists the variables and the secret to set.
name: DNS drift

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions:
  contents: read
  id-token: write

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    env:
      STACK: ${{ vars.PULUMI_STACK }}
      ZONE: ${{ vars.DNS_ZONE }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      # With no command, this only installs the Pulumi CLI.
      - uses: pulumi/actions@v6
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.DNS_PREVIEW_ROLE_ARN }}
          aws-region: us-east-1

      - name: Compare the zone with its claims
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          pulumi stack export --stack "$STACK" > stack.json
          npx --no -- kube-route53 audit --zone "$ZONE" --state stack.json --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      # A record that was deleted together with its marker leaves nothing in the zone for an audit to find.
      - name: Compare the zone with the program
        if: ${{ !cancelled() }}
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          pulumi preview --stack "$STACK" --refresh --json --show-sames | tee preview.json |
            npx --no -- kube-route53 diff --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
          npx --no -- kube-route53 diff preview.json --format json | jq --exit-status '.zones == []'
