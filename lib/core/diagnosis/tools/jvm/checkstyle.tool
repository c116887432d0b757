lint repeats: (?:\[ant:checkstyle\] )?\[(?:ERROR|WARN)\] (\S+\.\w+):\d+(?::\d+)?: (.* \[\w+\])$

== sample, written
[ant:checkstyle] [ERROR] /src/Cart.java:3:8: Unused import - java.util.List. [UnusedImports]
== reading
line: [ant:checkstyle] [ERROR] /src/Cart.java:3:8: Unused import - java.util.List. [UnusedImports]
error: /src/Cart.java: Unused import - java.util.List. [UnusedImports]
