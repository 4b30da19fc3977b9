#!/usr/bin/env bash
# Usage: demo.sh BIN_DIR [FILE]
# Starts a server and a few bots on loopback, and joins them wearing a sample avatar or the model FILE. Opens a window,
# or with no display writes a picture and prints its path. All that it writes is under build/demo.
set -euo pipefail

if (($# < 1 || $# > 2)); then
  echo "usage: $0 BIN_DIR [FILE]" >&2
  exit 2
fi
bin=$1
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
demo=$root/build/demo
workspace=$demo/workspace

sample() { echo "dev.example.avatars.$1:$1.dh-avatar"; }
worn=$(sample fennel)
bots=("$(sample juniper)" "$(sample otto)" "$(sample fennel-winter)")

stop_children() {
  local children
  mapfile -t children < <(jobs -p)
  if ((${#children[@]} > 0)); then kill "${children[@]}" 2>/dev/null || true; fi
  wait
}
trap stop_children EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

fail() {
  cat "$demo/$1.log" >&2
  exit 1
}

# await PROCESS PATTERN: until the server logs a matching line. Fails if PROCESS ends first.
await() {
  until grep -q "$2" "$demo/server.log"; do
    kill -0 "$1" 2>/dev/null || return 1
    sleep 0.05
  done
}

mkdir -p "$workspace"
rm -rf "$workspace/Source" "$workspace/Pallets"
cp -R "$root/samples/Source" "$workspace/"
player=(--workspace "$workspace" --home "$demo/player")
if (($# == 2)); then
  bots+=("$worn")
  worn=$("$bin/dh" "${player[@]}" import -- "$2" | tail -n 1)
fi
"$bin/dh" "${player[@]}" build >"$demo/build.log" 2>&1 || fail build

: >"$demo/server.log"
"$bin/dh-server" --workspace "$workspace" --home "$demo/server" --bind 127.0.0.1 --port 0 >>"$demo/server.log" 2>&1 &
await $! '^listening on ' || fail server
address=$(sed -n 's/^listening on //p' "$demo/server.log")

# In the background, so that a signal to this script is acted on at once.
picture=
player+=(--connect "$address" --avatar "$worn")
if [[ -n ${DISPLAY-}${WAYLAND_DISPLAY-} ]]; then
  echo "Click to look around. WASD walks, Space jumps, Shift runs, V changes the view, Esc frees the mouse." >&2
  "$bin/dh-client" "${player[@]}" <&0 &
else
  picture=$demo/demo.png
  "$bin/dh-client" "${player[@]}" --render --view everyone --out "$picture" \
    --exec "wait avatars $((${#bots[@]} + 1)) 120" &
fi
client=$!

# The first to join stands in the middle.
if await $client ' joined '; then
  "$bin/dh-bots" --workspace "$workspace" --home "$demo/bots" --connect "$address" --count ${#bots[@]} \
    "${bots[@]/#/--avatar=}" >"$demo/bots.log" 2>&1 &
fi
wait $client
if [[ -n $picture ]]; then echo "$picture"; fi
