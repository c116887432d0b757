# Anything else that calls itself an error
order: 3
detail: (?:error|Error|ERROR|fatal|FATAL|CMake Error): \S|\S+: (?:fatal )?error: \S
error flush: ([\w./-]+\.[A-Za-z]\w*):\d+:\d+:? (\S.*)
annotation: [\w./-]+\.[A-Za-z]\w*: \S
detail rank=hint: (?:\S+\s+)?(?:FAIL|FAILED|FAILURE): +\S
context rank=hint: \[?(?:Error|ERROR|FATAL)\b

== sample, written
.github/workflows/ci.yml:12:9: property "os" is not defined in object type {} [expression]
== reading
line: .github/workflows/ci.yml:12:9: property "os" is not defined in object type {} [expression]
error: .github/workflows/ci.yml: property "os" is not defined in object type {} [expression]
