context begins: \[=+\] Running \d+ tests?
test: \[  FAILED  \] ([\w/]+\.[\w/]+).* \(\d+ ms\)$
test: \[  FAILED  \] ([\w/]+\.[\w/]+)
count: (\d+) FAILED TESTS?$

== sample, written
cart_test.cpp:2: Failure
[  FAILED  ] Ledger.Sums (0 ms)
[  FAILED  ] Small/P.Even/0, where GetParam() = 1 (0 ms)
[  FAILED  ] 2 tests, listed below:
[  FAILED  ] Ledger.Sums
[  FAILED  ] Small/P.Even/0, where GetParam() = 1
 2 FAILED TESTS
== reading
line: [  FAILED  ] Ledger.Sums (0 ms)
test: Ledger.Sums
test: Small/P.Even/0
only tests
