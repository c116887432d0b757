# nvcc and C# too
order: 1
diagnostic repeats: (?:\d+>)?(\S.*?)\(\d+(?:,\d+)*\) ?: (?:fatal |catastrophic )?(error\b.*)

== sample, written
D:\a\shop\shop\src\cart.cpp(12,5): error C2065: 'tax': undeclared identifier
== reading
line: D:\a\shop\shop\src\cart.cpp(12,5): error C2065: 'tax': undeclared identifier
error: src\cart.cpp: error C2065: 'tax': undeclared identifier
