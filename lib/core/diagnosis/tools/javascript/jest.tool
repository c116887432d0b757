noise: ● (?:Console$|Validation Warning|Deprecation Warning)
context begins closes: PASS +\S
aside begins heading: FAIL +((?:\S+ +)?\S+\.[cm]?[jt]sx?)(?: \(.*\))?$
diagnostic near repeats rank=build_step: ● (Test suite failed to run)
test near indented repeats: ● (.+)
count: Tests: +(\d+) failed
error: Jest: ("\S+" coverage threshold for \w+)
error rank=compiler: Cannot find module '.*' from '
generic: Test Suites: \d+ failed

== sample, produced
$ jest -i cart.test.js
FAIL ./cart.test.js
  cart
    ✕ adds (4 ms)
  ● cart › adds
    expect(received).toBe(expected) // Object.is equality
    Expected: 3
    Received: 2
    > 1 | describe("cart",()=>{test("adds",()=>expect(2).toBe(3))})
        |                                                ^
      2 |
      at Object.toBe (cart.test.js:1:48)
Test Suites: 1 failed, 1 total
Tests:       1 failed, 1 total
Snapshots:   0 total
Time:        0.321 s
Ran all test suites matching /cart.test.js/i.
== reading
line: ● cart › adds
test: ./cart.test.js: cart › adds
only tests
