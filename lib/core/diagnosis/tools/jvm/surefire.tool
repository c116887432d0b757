context begins: (?:\[INFO\] +)?T E S T S$
count: (?:\[\w+\] )?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$
generic: (?:\[\w+\] )?Tests run: \d+, Failures: (?:[1-9]|\d+, Errors: [1-9])
test: (?:\[ERROR\] )?(\S.*?)(?: --)? +Time elapsed: [\d.,]+ \w+ +<<< (?:FAILURE|ERROR)!
crash: \[ERROR\] .*(The forked VM terminated)

== sample, written
[INFO]  T E S T S
[ERROR] Tests run: 2, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.05 s <<< FAILURE! -- in shop.CartTest
[ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!
org.opentest4j.AssertionFailedError: expected: <3> but was: <2>
[ERROR] pays(shop.CartTest)  Time elapsed: 0.2 s  <<< ERROR!
[ERROR] Tests run: 2, Failures: 1, Errors: 1, Skipped: 0
== reading
line: [ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!
test: pays(shop.CartTest)
test: shop.CartTest.adds
only tests
