test repeats: (?:Chrome|Firefox|Safari|Edge)\w*(?: Headless)? [\d.]+ \([^)]*\) (\S.*) FAILED$
count: TOTAL: (\d+) FAILED

== sample, written
Chrome Headless 120.0.0.0 (Linux x86_64) Cart adds FAILED
	Expected 2 to be 3.
TOTAL: 1 FAILED, 8 SUCCESS
== reading
line: Chrome Headless 120.0.0.0 (Linux x86_64) Cart adds FAILED
test: Cart adds
only tests
