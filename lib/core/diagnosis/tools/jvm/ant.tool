prefix: \[(?:exec|java|javac|javadoc|junit|junitlauncher|testng)\](?: |$)
test: Testcase: (\S.*\)):\s+(?:FAILED|Caused an ERROR)$
context heading: Testcase: (\S.*) took [\d.,]+ sec$
test under=1 closes: (?:FAILED|Caused an ERROR)()$
cut_short: Test \S+ FAILED \((?:crashed|timeout)\)$
# A class's report may have gone to a file.
aside wraps: Test ([\w.$]+) FAILED$

== sample, produced
    [junit] Testcase: counts(StockTest):	FAILED
    [junit] expected:<3> but was:<4>
    [junit] Testcase: reserves(StockTest):	Caused an ERROR
    [junit] sold out
    [junit] Test StockTest FAILED
== reading
line: Testcase: counts(StockTest): FAILED
test: counts(StockTest)
test: reserves(StockTest)
only tests
== sample, produced
    [junit] Testcase: counts took 0.039 sec
    [junit] 	FAILED
    [junit] expected:<3> but was:<4>
    [junit] Test StockTest FAILED
== reading
line: counts FAILED
test: counts
only tests
== sample, written
    [javac] src/Stock.java:4: error: ';' expected
== reading
line: src/Stock.java:4: error: ';' expected
error: src/Stock.java: error: ';' expected
