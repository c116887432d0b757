context begins: RUN +v\d
test repeats: FAIL +(\S.* > .+)
diagnostic repeats rank=tool: FAIL +(\S.*?) \[ \S+ \]$
count: Tests +(\d+) failed
aside inside rank=exception: AssertionError: .*
# These belong to no test, and their lines do not say how many they are.
cut_short rank=hint: Errors +\d+ errors?$

== sample, produced
$ vitest run --globals --root .
 RUN  v2.1.9 /src/v
 ❯ cart.test.mjs (1 test | 1 failed) 8ms
   × cart > adds 7ms
     → expected 2 to be 3 // Object.is equality
⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯
 FAIL  cart.test.mjs > cart > adds
AssertionError: expected 2 to be 3 // Object.is equality
- Expected
+ Received
- 3
+ 2
 ❯ cart.test.mjs:1:48
      1| describe("cart",()=>{test("adds",()=>expect(2).toBe(3))})
       |                                                ^
      2|
⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/1]⎯
 Test Files  1 failed (1)
      Tests  1 failed (1)
   Start at  10:54:30
   Duration  257ms (transform 21ms, setup 0ms, collect 5ms, tests 8ms, environment 0ms, prepare 70ms)
== reading
line: FAIL  cart.test.mjs > cart > adds
test: cart.test.mjs > cart > adds
only tests
