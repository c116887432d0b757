aside: > Task (\S*:(?:test|\w+Test)) FAILED
detail rank=hint: > Task (\S+) FAILED
test flush: ([\w.$]+(?: [^>]+)? > .+) FAILED$
count: \d+ tests? completed, (\d+) failed
context heading: \* What went wrong:$
context heading rank=build_step: Execution failed for task '(\S+)'
context closes: \* Try:$
aside under=60: > (There were failing tests)
lint under=60: (?:[*-] +)?([\w./\\-]+[/\\][\w-]+\.\w+)$
error under=60: (?:> )?((?:Could not (?:resolve|find|get|GET|download) \S*[:.]\S|Plugin \[.*\] was not found|Task '.*' not found|Could not find method|Could not get unknown property).*)
detail under=60: > (.*)
generic: FAILURE: Build (?:failed|completed with)|BUILD FAILED

== sample, written
CartTest > adds() FAILED
    org.opentest4j.AssertionFailedError at CartTest.java:9
3 tests completed, 1 failed
> Task :shop:test FAILED
FAILURE: Build failed with an exception.
* What went wrong:
Execution failed for task ':shop:test'.
> There were failing tests. See the report at: file:///src/shop/build/reports/tests/test/index.html
* Try:
== reading
line: CartTest > adds() FAILED
test: CartTest > adds()
only tests

== sample, written
* What went wrong:
Execution failed for task ':shop:spotlessJavaCheck'.
> The following files had format violations:
      src/main/java/shop/Cart.java
  Run './gradlew :shop:spotlessApply' to fix these violations.
* Try:
== reading
line: :shop:spotlessJavaCheck src/main/java/shop/Cart.java
error: :shop:spotlessJavaCheck: src/main/java/shop/Cart.java
