generic: error Command failed|info Visit https://yarnpkg|➤ YN0000: .*Failed with errors
error flush: error (Your lockfile needs to be updated|Couldn't find .*|\S+@\S+: The engine .*|Command ".*" not found)
error: ➤ (YN00(?:01|09|18|28|35|82): .*)

== sample, written
yarn install v1.22.22
error Your lockfile needs to be updated, but yarn was run with `--frozen-lockfile`.
== reading
line: error Your lockfile needs to be updated, but yarn was run with `--frozen-lockfile`.
error: Your lockfile needs to be updated
