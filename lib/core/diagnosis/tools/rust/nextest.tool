context begins: Starting \d+ tests? across
test repeats: (?:TRY \d+ )?(?:FAIL|SIG[A-Z]+|ABORT|TIMEOUT|LEAK-FAIL) \[ *[\d.]+s\] (?:\([^)]*\) )?(\S+) +(.+)
count: Summary \[ *[\d.]+s\] [\d/]+ tests? run: .*?(\d+) failed(?:.*?(\d+) timed out)?
generic: error: test run failed|Cancell?ing due to test failure

== sample, written
    Starting 9 tests across 1 binary
        FAIL [   0.004s] (3/9) shop cart::sums
     Summary [   0.010s] 9 tests run: 8 passed, 1 failed, 0 skipped
        FAIL [   0.004s] (3/9) shop cart::sums
error: test run failed
== reading
line: FAIL [   0.004s] (3/9) shop cart::sums
test: shop: cart::sums
only tests
