# Keeps one comment on each pull request up to date with the DNS changes that it would make.
# Copy it to .github/workflows/. docs/pull-requests.md lists the variables and the secret to set.
name: DNS preview

on:
  pull_request:

permissions:
  contents: read
  id-token: write
  pull-requests: write

# Two runs at once could each add a comment.
concurrency:
  group: dns-preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  preview:
    # A pull request from a fork gets neither the role nor the secret.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    env:
      STACK: ${{ vars.PULUMI_STACK }}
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
      # The preview and `diff` both read the zone with this role.
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.DNS_PREVIEW_ROLE_ARN }}
          aws-region: us-east-1

      - name: Preview
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          if ! pulumi preview --stack "$STACK" --json --show-sames > preview.json; then
            # With --json, Pulumi's errors are in the file. This prints them.
            npx --no -- kube-route53 diff preview.json > /dev/null
            exit 1
          fi
          # This writes the report, and then fails if `pulumi up` would refuse a record or delete too many.
          npx --no -- kube-route53 diff preview.json --format markdown --max-deletes 5 > dns.md

      - name: Comment
        # After a failure too, or the comment would go on describing an earlier commit.
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          export TAG="<!-- kube-route53 $STACK -->"
          if [ ! -s dns.md ]; then
            printf '### DNS changes\n\nNot known: the preview failed. See the log of the check.\n' > dns.md
          fi
          { echo "$TAG"; cat dns.md; } > comment.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ids=$(gh api --paginate "$issues/$PULL_REQUEST/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.TAG))) | .id')
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field body=@comment.md
          fi
