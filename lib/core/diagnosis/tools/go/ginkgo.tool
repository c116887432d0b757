context begins: Running Suite:\s
test: \[(?:FAIL|Fail|PANICKED!|Panic!|TIMEDOUT|Timeout\.\.\.)\] (.+)
cut_short: \[(?:INTERRUPTED|ABORTED)\] |FAIL! - (?:Interrupted|Suite Timeout)
count heading: FAIL! .*\| (\d+) Failed
# The Go test that holds the suite names none of its failures.
aside under=6 wraps closes: --- FAIL: (\S+)

== sample, written
Running Suite: Shop - /src
• [FAILED] [0.001 seconds]
Cart [It] adds
Summarizing 1 Failure:
  [FAIL] Cart [It] adds
  /src/cart_test.go:12
Ran 9 of 9 Specs in 0.012 seconds
FAIL! -- 8 Passed | 1 Failed | 0 Pending | 0 Skipped
--- FAIL: TestShop (0.01s)
FAIL
FAIL	example.com/shop	0.020s
== reading
line: [FAIL] Cart [It] adds
test: Cart [It] adds
only tests
