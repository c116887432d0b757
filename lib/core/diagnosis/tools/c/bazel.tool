aside wraps rank=build_step: FAIL: (@*//\S+)
aside: (@*//\S+) +(?:FAILED|TIMEOUT) in\b
generic: (?:ERROR|FAILED): Build did NOT complete
error: ERROR: (?:\S+: )?(no such (?:package|target) .*)

== sample, written
FAIL: //shop:cart_test (see /tmp/out/testlogs/shop/cart_test/test.log)
[  FAILED  ] Ledger.Sums (0 ms)
//shop:cart_test                FAILED in 0.1s
== reading
line: [  FAILED  ] Ledger.Sums (0 ms)
test: Ledger.Sums
only tests
