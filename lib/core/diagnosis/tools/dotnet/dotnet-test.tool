test: (?:Failed (\S.*) \[(?:< )?\d[\d hms]*\]|failed (\S+\.\S.*) \(\d[\d hms]*\))$
count: Failed! +- Failed: +(\d+),|Failed: +(\d+)$|Test summary: total: \d+, failed: (\d+)
cut_short: The active test run was aborted|Test Run Aborted

== sample, written
  Failed Shop.CartTests.Adds [12 ms]
  Error Message:
   Assert.Equal() Failure: Values differ
Failed!  - Failed:     1, Passed:     8, Skipped:     0, Total:     9, Duration: 41 ms - Shop.Tests.dll (net8.0)
== reading
line: Failed Shop.CartTests.Adds [12 ms]
test: Shop.CartTests.Adds
only tests
