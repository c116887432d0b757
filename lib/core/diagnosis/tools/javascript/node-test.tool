test repeats: ✖ (.+) \([\d.]+ms\)$
aside indented rank=exception: AssertionError \[ERR_ASSERTION\]
count: ℹ fail (\d+)$

== sample, produced
$ node --test --test-reporter=spec n.js
✖ adds (2.337954ms)
  AssertionError [ERR_ASSERTION]: 2 == 3
  }
ℹ tests 1
ℹ fail 1
✖ failing tests:
test at n.js:1:21
✖ adds (2.337954ms)
  AssertionError [ERR_ASSERTION]: 2 == 3
  }
== reading
line: ✖ adds (2.337954ms)
test: adds
only tests
