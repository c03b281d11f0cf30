#!/bin/sh
# Runs Maven: an installed one if it is 3.8 or newer, and otherwise a pinned one, downloaded once and checked.
# MAVEN_MIRROR names another place to download it from, laid out like Apache's archive.
set -eu

version=3.9.11
sha512=bcfe4fe305c962ace56ac7b5fc7a08b87d5abd8b7e89027ab251069faebee516b0ded8961445d6d91ec1985dfe30f8153268843c89aa392733d1a3ec956c9978
mirror=${MAVEN_MIRROR:-https://archive.apache.org/dist/maven}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! "$java" --list-modules 2>/dev/null | grep -Eq '^jdk\.compiler@(1[7-9]|[2-9][0-9])'; then
  echo "Highwater needs a JDK, 17 or newer, and '$java' is not one. Install one, or set JAVA_HOME." >&2
  exit 1
fi

if mvn -B -v 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'; then
  exec mvn "$@"
fi

cache=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper
maven=$cache/apache-maven-$version
if [ ! -d "$maven" ]; then
  echo "Downloading Maven $version to $maven." >&2
  mkdir -p "$cache"
  draft=$(mktemp -d "$cache/draft.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  "$java" "$(dirname "$0")/.mvn/Download.java" \
    "$mirror/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz" "$sha512" "$draft/maven.tar.gz"
  tar -xzf "$draft/maven.tar.gz" -C "$draft"
  [ -d "$maven" ] || mv "$draft/apache-maven-$version" "$cache"
  rm -rf "$draft"
fi
exec "$maven/bin/mvn" "$@"
