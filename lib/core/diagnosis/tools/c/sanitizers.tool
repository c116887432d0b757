diagnostic rank=crash: SUMMARY: (\w+Sanitizer: [a-zA-Z][\w-]*) (?:\(?([^\s:+]+)\S*)?(?: in (.*))?
detail rank=crash: SUMMARY: (\w+Sanitizer): \d+ byte
error rank=crash: (\S+?):\d+:\d+: (runtime error: .*)
error rank=crash: \S+: (\S+?):\d+: .*(Assertion .* failed)

== sample, written
SUMMARY: AddressSanitizer: heap-use-after-free cart.cpp:4:10 in main
== reading
line: SUMMARY: AddressSanitizer: heap-use-after-free cart.cpp:4:10 in main
error: AddressSanitizer: heap-use-after-free: cart.cpp: main
