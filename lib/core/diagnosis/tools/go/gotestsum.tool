test: === FAIL: (\S+) (\S+) (?:\(re-run \d+\) )?\(
count: DONE (?:\d+ runs, )?\d+ tests?(?:, \d+ skipped)?, (\d+) failures?

== sample, written
=== Failed
=== FAIL: cart TestSum (0.00s)
    cart_test.go:3: got 1
DONE 12 tests, 1 failure in 0.412s
== reading
line: === FAIL: cart TestSum (0.00s)
test: cart: TestSum
only tests
