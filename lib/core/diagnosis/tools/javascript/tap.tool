noise: not ok .*# (?i:TODO|SKIP)
test: not ok \d+ (?:- )?(.+?)(?: # .*| in \d+ms)?$
count flush: # fail +(\d+)$

== sample, produced
$ node --test --test-reporter=tap n.js
TAP version 13
# Subtest: adds
not ok 1 - adds
  ---
  duration_ms: 2.296176
  location: '/src/n.js:1:21'
  failureType: 'testCodeFailure'
  error: '2 == 3'
  name: 'AssertionError'
  expected: 3
  stack: |-
    TestContext.<anonymous> (/src/n.js:1:51)
  ...
1..1
# tests 1
# pass 0
# fail 1
== reading
line: not ok 1 - adds
test: adds
only tests
