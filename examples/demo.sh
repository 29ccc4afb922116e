#!/bin/sh
# Runs kb's main job on a copy of the example shop, in the folder given.
set -eu

example=$(cd "$(dirname "$0")/shop" && pwd)
folder=${1:?Name a folder for the demo.}

if [ -e "$folder" ] && [ ! -e "$folder/.git/kb-demo" ]; then
    echo "$folder exists and is not an earlier demo, so it was left alone." >&2
    exit 2
fi
rm -rf "$folder"
cp -R "$example" "$folder"
cd "$folder"

git init --quiet --initial-branch=main
touch .git/kb-demo
git config user.name "Example team"
git config user.email team@example.org
git config commit.gpgSign false
git add --all
git commit --quiet --no-verify --message "Add the shop"

show() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

show 'kb scan'
show 'kb approve --all'
show 'kb index' || echo "Going on without vectors."
show 'kb graph'
show 'kb list'
show 'kb search -n 2 "why did we leave MongoDB?"'
show 'kb search -n 1 "what keeps a slow SMTP host from blocking a purchase?"'
show 'kb rule add ADR-2 --forbid-import pymongo --applies-to services --hint "Write SQL."'
show 'echo "import pymongo" >services/orders/refunds.py && git add --all && kb check --staged' || true
show 'kb context "store refunds" --max-tokens 1200'
show 'git --no-pager log --oneline knowledge'

printf '\nThe repository is in %s. Try `kb -C %s show ADR-2`, or look in %s/.knowledge.\n' "$folder" "$folder" "$folder"
