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

# Prints the server's address once it listens.
await_server() {
  until grep -q '^listening on ' "$demo/server.log"; do
    if ! kill -0 "$1" 2>/dev/null; then
      cat "$demo/server.log" >&2
      return 1
    fi
    sleep 0.05
  done
  sed -n 's/^listening on //p' "$demo/server.log"
}

mkdir -p "$workspace"
rm -rf "$workspace/Source" "$workspace/Pallets"
cp -R "$root/samples/Source" "$workspace/"
player=(--workspace "$workspace" --home "$demo/player")
if (($# == 2)); then
  worn=$("$bin/dh" "${player[@]}" import -- "$2" | tail -n 1)
fi
"$bin/dh" "${player[@]}" build >&2

: >"$demo/server.log"
"$bin/dh-server" --workspace "$workspace" --home "$demo/server" --bind 127.0.0.1 --port 0 >>"$demo/server.log" 2>&1 &
address=$(await_server $!)
"$bin/dh-bots" --workspace "$workspace" --home "$demo/bots" --connect "$address" --count ${#bots[@]} \
  "${bots[@]/#/--avatar=}" >"$demo/bots.log" 2>&1 &

# The client runs in the background too, so that a signal to this script is acted on at once.
client=("$bin/dh-client" "${player[@]}" --connect "$address" --avatar "$worn")
if [[ -n ${DISPLAY-}${WAYLAND_DISPLAY-} ]]; then
  echo "Click to look around. WASD walks, Space jumps, Shift runs, V changes the view, Esc frees the mouse." >&2
  "${client[@]}" <&0 &
  wait $!
else
  "${client[@]}" --render --view front --out "$demo/demo.png" --exec "wait avatars $((${#bots[@]} + 1)) 120" &
  wait $!
  echo "$demo/demo.png"
fi
