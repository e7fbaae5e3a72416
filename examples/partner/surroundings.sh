#!/usr/bin/env bash
# What a real company has already: an outbound proxy, certificates from its partner, and a payment
# provider that signs its calls.

for tool in openssl tinyproxy; do
  if ! command -v $tool >/dev/null; then
    echo "This example needs $tool. On Debian: apt-get install openssl tinyproxy-bin" >&2
    exit 2
  fi
done

# Starts a proxy that asks for a password, and sets $proxy to its address.
# shellcheck disable=SC2034,SC2154
start_proxy() {
  local port attempt
  # tinyproxy cannot choose a free port. It exits if the port is taken, and another one is tried.
  for ((attempt = 0; attempt < 20; attempt++)); do
    port=$((10000 + RANDOM % 5000))
    printf '%s\n' 'Listen 127.0.0.1' "Port $port" 'BasicAuth squirrel proxy-password' >proxy.conf
    : >proxy.log
    tinyproxy -d -c proxy.conf >>proxy.log 2>&1 &
    pids[proxy]=$!
    if (await_line proxy 'Accepting connections') >/dev/null 2>&1; then
      proxy=http://squirrel:proxy-password@127.0.0.1:$port
      return
    fi
  done
  fail "the proxy did not start"
}

# Writes NAME.pem and NAME.key for the carrier's authority, the carrier's server and the shop.
make_certificates() {
  local issued=(-CA authority.pem -CAkey authority.key -addext basicConstraints=CA:FALSE)
  certificate authority
  certificate carrier "${issued[@]}" -addext subjectAltName=IP:127.0.0.1
  certificate shop "${issued[@]}"
}

# certificate NAME OPENSSL_ARGUMENT...
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj "/CN=$1" \
    -keyout "$1.key" -out "$1.pem" "${@:2}" 2>>openssl.log || fail "no certificate for $1"
}

# pem FILE: prints the file as a JSON string.
pem() {
  local text
  text=$(<"$1")
  printf '"%s"' "${text//$'\n'/\\n}"
}

# notify URL SECRET JSON: posts the JSON with a signature as Stripe makes it, and shows the status.
notify() {
  local now signature
  now=$(date +%s)
  signature=$(printf %s "$now.$3" | openssl dgst -sha256 -hmac "$2" | sed 's/.* //')
  call POST "$1" "$3" --header "Stripe-Signature: t=$now,v1=$signature" \
    --output /dev/null --write-out "$3 -> %{http_code}" 2>/dev/null || true
}
