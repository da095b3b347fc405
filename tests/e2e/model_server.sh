#!/usr/bin/env bash
# The manual's Python server decides a run's plans. A dead, slow or nonsensical server costs one
# warning, and the run goes on with its own model.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

clang-22 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$ROOT/bench/examples/demo.c"
expected=$(jitune run --record-profile demo.profile demo.bc)
# A profile makes every run ask about the same functions.
run() { expect_equal "$(jitune run --profile demo.profile --stats stats.json "$@" demo.bc 2>warnings)" "$expected"; }
plans() { jq -c '[.compilations[] | select(.level > 0) | [.function, .modifier]] | sort' stats.json; }
run --no-cache
own=$(plans)
expect_json stats.json '[.compilations[] | select(.level > 0)] | length > 1'

# with_server SED_SCRIPT: runs against the manual's server, edited by the script.
with_server() {
  local ready server
  sed -n "/^import os/,/^\`\`\`/{/^\`/d; s/^while/print(flush=True)\n&/; $1; p}" "$ROOT/docs/model-server.md" >server.py
  exec {ready}< <(exec timeout 100 python3 server.py 2>/dev/null)
  server=$!
  read -r -u "$ready"
  run --model-server pipes
  kill "$server" 2>/dev/null || true
  wait "$server" || true
}

expect_one_warning() {
  expect_equal "$(wc -l <warnings)" 1
  expect_contains "$(<warnings)" "jitune: warning: model server $PWD/pipes: "
  expect_contains "$(<warnings)" "$1"
  expect_equal "$(plans)" "$own"
}

run --model-server pipes
expect_one_warning "No such file"

with_server ""
expect_equal "$(<warnings)" ""
expect_json stats.json '[.compilations[] | select(.level > 0) | .modifier]
  | index("0x3ffffffffffffff") and all(. == "0x3ffffffffffffff" or . == "0x000000000000000")'

run --model-server pipes
expect_one_warning "no server reads it"
with_server 's/os.write.*/exit()/'
expect_one_warning "500 ms"
with_server 's/os.write/select.select([], [], [], 100); &/'
expect_one_warning "500 ms"
with_server 's/2\*\*58 - 1 if .* else 0/2**63/'
expect_one_warning "wider than 58 bits"
with_server 's/struct.pack.*/b"42")/'
expect_one_warning "not 8 bytes long"
with_server 's/struct.pack.*/b"a reply in words")/'
expect_one_warning "not 8 bytes long"
