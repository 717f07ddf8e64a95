# A GitHub workflow for repositories whose pull requests edit JSON files. Copy it to
# .github/workflows/, and set it up as docs/unattended.md in Agent Tools describes.
name: JSON in pull requests

on:
  push:
    branches: [main]
  pull_request:
    branches: [main]

env:
  # What pipx installs. Name a commit of your copy of Agent Tools.
  AGENT_TOOLS: git+https://example.com/your-copy/agent-tools@COMMIT

permissions:
  contents: read
  pull-requests: read

defaults:
  run:
    shell: bash

jobs:
  # GitHub starts no pull_request workflow for a pull request that conflicts, so the branches are
  # updated whenever the base branch moves.
  update:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    concurrency: update-pull-requests-${{ github.ref }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          token: ${{ secrets.UPDATE_TOKEN }}
      - run: pipx install "$AGENT_TOOLS"
      - name: Merge the base branch into the pull requests that stop on JSON
        env:
          GH_TOKEN: ${{ github.token }}
          GIT_COMMITTER_NAME: Agent Tools
          GIT_COMMITTER_EMAIL: agent-tools@example.com
        run: |
          # Forks are left out: their branches are not ours to push to.
          gh pr list --base "$GITHUB_REF_NAME" --limit 1000 \
            --json headRefName,isCrossRepository \
            --jq '.[] | select(.isCrossRepository | not) | .headRefName' > "$RUNNER_TEMP/open"

          branches=()
          while read -r branch; do
            # A branch that was pushed after the checkout waits for the next run.
            if git update-ref "refs/heads/$branch" "refs/remotes/origin/$branch"; then
              branches+=("$branch")
            fi
          done < "$RUNNER_TEMP/open"
          [ "${#branches[@]}" -gt 0 ] || exit 0

          # Status 1 means that some branch has a real conflict, which is no fault of this push.
          agent-tools git-update --write -- "$GITHUB_REF" "${branches[@]}" \
            > "$RUNNER_TEMP/report" || [ $? -eq 1 ]
          sed 's/^/    /' "$RUNNER_TEMP/report" >> "$GITHUB_STEP_SUMMARY"

          status=0
          for branch in "${branches[@]}"; do
            old_tip=$(git rev-parse "refs/remotes/origin/$branch")
            if [ "$(git rev-parse "refs/heads/$branch")" != "$old_tip" ]; then
              # The lease refuses the push if someone has moved or deleted the branch meanwhile.
              git push --force-with-lease="refs/heads/$branch:$old_tip" \
                origin "refs/heads/$branch" || status=1
            fi
          done
          exit "$status"

  # For a pull request, the checkout is GitHub's own merge of it into the base branch.
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: pipx install "$AGENT_TOOLS"
      - run: agent-tools git-check
