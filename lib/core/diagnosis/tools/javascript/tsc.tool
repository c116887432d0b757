diagnostic: (\S.*?)(?:\(\d+,\d+\):|:\d+:\d+ -) (error TS\d+.*)
diagnostic: error TS\d+: .*
count: Found (\d+) errors? in (?:\S+:\d+|the same file.*|\d+ files\.)$

== sample, written
cart.ts:1:7 - error TS2322: Type 'string' is not assignable to type 'number'.
1 const total: number = "3";
Found 1 error in cart.ts:1
== reading
line: cart.ts:1:7 - error TS2322: Type 'string' is not assignable to type 'number'.
error: cart.ts: error TS2322: Type 'string' is not assignable to type 'number'.
