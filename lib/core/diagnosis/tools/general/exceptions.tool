# Of Python, Java, JavaScript, .NET and C++
order: 2
prefix: \[rank\d+\]: ?
crash: terminate called |FATAL ERROR: .*out of memory|#  SIG[A-Z]+\s
cut_short rank=tool: KeyboardInterrupt\b
crash rank=tool: Terminated$|(?:.*\s)?(?:[Rr]eceived|[Kk]illed by|[Tt]erminated by) (?:signal )?SIG(?:INT|TERM|KILL)\b
detail rank=hint: (?:subprocess\.)?CalledProcessError:\s
detail wraps repeats rank=exception: (?:\w+\.)*(?:\w+Error|\w*Exception): [^:]*\bfailed[.!]?$
detail rank=exception: (?:\w+\.)*\w*Timeout\w*(?:Error|Exception|Expired)\b
generic: (?:\w*Error|error|ERROR|Exception): .*(?:exit (?:code|status):? -?\d+|exited with (?:code|status) -?\d+)\.?$
context heading indented: File "(.+)", line \d+(?:, in (.+))?$
rethrow: The above exception was the direct cause|During handling of the above exception
exception near=4: (?:Exception in thread ".*" |Caused by: |Uncaught |Unhandled exception\. )?((?:(?:[\w$]+\.)*[\w$]+Error|(?:[\w$]+\.)*[\w$]*Exception)(?: \[\w+\])?: \S.*)
exception near=4 flush: (Error(?: \[\w+\]: |: (?:Cannot find module |E[A-Z]{3,}: )).*)
exception under=4 flush: ((?:\w+\.)*\w+(?:Error|Exception)):?$
detail rank=exception: (?:Exception in thread ".*" )?((?:\w+\.)+\w+(?:Error|Exception))$|(what\(\): .*)

== sample, written
Traceback (most recent call last):
  File "cart.py", line 5, in total
KeyError: 'de'

The above exception was the direct cause of the following exception:

shop.ConfigError: no rate
RuntimeError: the runner gave up
== reading
line: shop.ConfigError: no rate
error: cart.py: total: KeyError: 'de'
error: cart.py: total: RuntimeError: the runner gave up
error: cart.py: total: shop.ConfigError: no rate

== sample, written
Exception in thread "main" java.lang.IllegalStateException: closed
== reading
line: Exception in thread "main" java.lang.IllegalStateException: closed
error: java.lang.IllegalStateException: closed
