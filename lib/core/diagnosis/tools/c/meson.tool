test wraps rank=build_step repeats: \d+/\d+ (\S.*?) +(?:FAIL|ERROR) +[\d.]+s
diagnostic: (\S*meson\.build):\d+:\d+: (ERROR: .*)

== sample, written
meson.build:4:7: ERROR: Dependency "zlib" not found, tried pkgconfig
== reading
line: meson.build:4:7: ERROR: Dependency "zlib" not found, tried pkgconfig
error: meson.build: ERROR: Dependency "zlib" not found, tried pkgconfig
