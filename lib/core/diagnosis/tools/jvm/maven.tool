diagnostic repeats: \[(?:ERROR|FATAL)\] (\S+\.\w+):\[\d+(?:,\d+)?\] (.*)
error repeats: \[FATAL\] (.*) @ .*line \d+
error: \[ERROR\] .*?((?:Could not (?:resolve dependencies|find artifact|transfer artifact)|Plugin \S+ or one of its dependencies) .*)
lint: \[ERROR\] +(src/\S+\.\w+)$
aside: \[ERROR\] (Failed to execute goal \S+(?:surefire|failsafe)\S+ .*?on project [^\s:]+)
detail: \[ERROR\] (Failed to execute goal \S+ .*?on project [^\s:]+)
aside: \[ERROR\] +(symbol: .*)
generic: \[INFO\] BUILD FAILURE

== sample, produced
$ mvn -B -o validate
[INFO] Scanning for projects...
[ERROR] [ERROR] Some problems were encountered while processing the POMs:
[FATAL] 'groupId' is missing. @ line 1, column 10
 @
[ERROR] The build could not read 1 project -> [Help 1]
[ERROR]   The project [unknown-group-id]:shop:1 (/src/m/pom.xml) has 1 error
[ERROR]     'groupId' is missing. @ line 1, column 10
== reading
line: [FATAL] 'groupId' is missing. @ line 1, column 10
error: 'groupId' is missing.

== sample, written
[ERROR] /src/Cart.java:[7,9] cannot find symbol
[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.13.0:compile (default-compile) on project shop: Compilation failure
[ERROR] /src/Cart.java:[7,9] cannot find symbol
== reading
line: [ERROR] /src/Cart.java:[7,9] cannot find symbol
error: /src/Cart.java: cannot find symbol
