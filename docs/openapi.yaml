openapi: 3.1.0
info:
  title: mergebot
  version: "1"
  description: The admin API and the open routes. web.md explains the tokens. Every GET route also answers HEAD.
servers:
  - url: http://127.0.0.1:8080
security:
  - adminToken: []

paths:
  /api/v1/repos/{owner}/{name}/rules:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: getRules
      summary: Read the newest rules
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        default: {$ref: "#/components/responses/Failure"}
    put:
      operationId: putRules
      summary: Replace the rules
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: unsetRules
      summary: Follow the file, or the owner's rules, again
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "412": {$ref: "#/components/responses/Stale"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/rules/versions:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: listRulesVersions
      summary: List the versions of the rules
      responses:
        "200":
          description: The versions, newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Versions"}}}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/rules/versions/{version}:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/Version"
    get:
      operationId: getRulesVersion
      summary: Read one version of the rules
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/rules/rollback:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    post:
      operationId: rollBackRules
      summary: Store an earlier version of the rules again as the newest
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Rollback"}}}
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/repos/{owner}/{name}/settings:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: getSettings
      summary: Read the newest settings
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        default: {$ref: "#/components/responses/Failure"}
    put:
      operationId: putSettings
      summary: Replace the settings
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: unsetSettings
      summary: Follow the file, or the owner's settings, again
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "412": {$ref: "#/components/responses/Stale"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/settings/versions:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: listSettingsVersions
      summary: List the versions of the settings
      responses:
        "200":
          description: The versions, newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Versions"}}}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/settings/versions/{version}:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/Version"
    get:
      operationId: getSettingsVersion
      summary: Read one version of the settings
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/settings/rollback:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    post:
      operationId: rollBackSettings
      summary: Store an earlier version of the settings again as the newest
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Rollback"}}}
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/repos/{owner}/{name}/rules/simulate:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    post:
      operationId: simulateRules
      summary: Judge a made-up pull request by the rules alone
      description: For a commenter with write access. `why` is the first of checks_failed, checks_pending, approval and files that any rule gave
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Simulation"}}}
      responses:
        "200":
          description: The verdict
          content: {application/json: {schema: {$ref: "#/components/schemas/Verdict"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/pulls/{number}:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/Number"
    get:
      operationId: getPull
      summary: Read a pull request's state, blockers and checks
      description: May ask the forge. Answers 404 until the repository has sent a webhook
      responses:
        "200":
          description: The pull request
          content: {application/json: {schema: {$ref: "#/components/schemas/Pull"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/trunk:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: getTrunk
      summary: Read the default branch's results and breakages
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
      responses:
        "200":
          description: The default branch
          content: {application/json: {schema: {$ref: "#/components/schemas/Trunk"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/tests:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: getTests
      summary: List flaky tests and tests that no longer run
      responses:
        "200":
          description: At most 1,000 of each
          content: {application/json: {schema: {$ref: "#/components/schemas/Tests"}}}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/reports/{sha}:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
      - {name: sha, in: path, required: true, description: The commit's whole id, schema: {type: string}}
    put:
      operationId: putReport
      summary: Send a check's log or JUnit file, of at most 25 MB
      parameters:
        - {name: check, in: query, required: true, schema: {type: string, maxLength: 500}}
        - {name: part, in: query, description: A report replaces the last of its format and part. Different parts add up, schema: {type: string, maxLength: 500}}
        - {name: with, in: query, description: Another part. No report of the check counts until that one has come too, schema: {type: string, maxLength: 500}}
      requestBody:
        required: true
        content: {text/plain: {schema: {type: string}}, application/xml: {schema: {type: string}}}
      responses:
        "200":
          description: What the report says
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {description: It is too large}
        "415": {description: It is compressed or in a form}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/queue:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: getQueues
      summary: Read the merge queues
      responses:
        "200":
          description: Each queue that is not empty
          content: {application/json: {schema: {$ref: "#/components/schemas/Queues"}}}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/repos/{owner}/{name}/audit:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Name"
    get:
      operationId: getAudit
      summary: Read the audit log
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: before, in: query, description: The previous page's `next`, schema: {type: integer, minimum: 0}}
        - {name: pull, in: query, schema: {type: integer, minimum: 0}}
        - {name: since, in: query, description: "A date, a time or an age such as 30d", schema: {type: string}}
        - {name: bypasses, in: query, description: 1 keeps what went round the gate, schema: {type: integer, enum: [0, 1]}}
      responses:
        "200":
          description: One page, newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/AuditPage"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/rules:
    parameters:
      - $ref: "#/components/parameters/Owner"
    get:
      operationId: getRulesOfOwner
      summary: Read the newest rules
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        default: {$ref: "#/components/responses/Failure"}
    put:
      operationId: putRulesOfOwner
      summary: Replace the rules
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: unsetRulesOfOwner
      summary: Follow the file in OWNER/.github again
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "412": {$ref: "#/components/responses/Stale"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/rules/versions:
    parameters:
      - $ref: "#/components/parameters/Owner"
    get:
      operationId: listRulesVersionsOfOwner
      summary: List the versions of the rules
      responses:
        "200":
          description: The versions, newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Versions"}}}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/rules/versions/{version}:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Version"
    get:
      operationId: getRulesVersionOfOwner
      summary: Read one version of the rules
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/rules/rollback:
    parameters:
      - $ref: "#/components/parameters/Owner"
    post:
      operationId: rollBackRulesOfOwner
      summary: Store an earlier version of the rules again as the newest
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Rollback"}}}
      responses:
        "200": {$ref: "#/components/responses/RulesVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/settings:
    parameters:
      - $ref: "#/components/parameters/Owner"
    get:
      operationId: getSettingsOfOwner
      summary: Read the newest settings
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        default: {$ref: "#/components/responses/Failure"}
    put:
      operationId: putSettingsOfOwner
      summary: Replace the settings
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody: {$ref: "#/components/requestBodies/File"}
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: unsetSettingsOfOwner
      summary: Follow the file in OWNER/.github again
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "412": {$ref: "#/components/responses/Stale"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/settings/versions:
    parameters:
      - $ref: "#/components/parameters/Owner"
    get:
      operationId: listSettingsVersionsOfOwner
      summary: List the versions of the settings
      responses:
        "200":
          description: The versions, newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Versions"}}}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/settings/versions/{version}:
    parameters:
      - $ref: "#/components/parameters/Owner"
      - $ref: "#/components/parameters/Version"
    get:
      operationId: getSettingsVersionOfOwner
      summary: Read one version of the settings
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/settings/rollback:
    parameters:
      - $ref: "#/components/parameters/Owner"
    post:
      operationId: rollBackSettingsOfOwner
      summary: Store an earlier version of the settings again as the newest
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Author"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Rollback"}}}
      responses:
        "200": {$ref: "#/components/responses/SettingsVersion"}
        "400": {$ref: "#/components/responses/Malformed"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
  /api/v1/owners/{owner}/audit:
    parameters:
      - $ref: "#/components/parameters/Owner"
    get:
      operationId: getAuditOfOwner
      summary: Read the audit log of the owner and its repositories
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: before, in: query, description: The previous page's `next`, schema: {type: integer, minimum: 0}}
        - {name: pull, in: query, schema: {type: integer, minimum: 0}}
        - {name: since, in: query, description: "A date, a time or an age such as 30d", schema: {type: string}}
        - {name: bypasses, in: query, description: 1 keeps what went round the gate, schema: {type: integer, enum: [0, 1]}}
      responses:
        "200":
          description: One page, newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/AuditPage"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/commands/parse:
    post:
      operationId: parseCommands
      summary: Parse a comment, and run nothing
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Comment"}}}
      responses:
        "200":
          description: The commands in it
          content: {application/json: {schema: {$ref: "#/components/schemas/Commands"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /healthz:
    get:
      operationId: getHealth
      summary: Whether the process answers
      security: []
      responses:
        "200": {description: "It does, also during a database upgrade"}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether the service has started and can read its database
      security: []
      responses:
        "200": {description: It is ready}
        "503": {$ref: "#/components/responses/Failure"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Read the metrics
      security: []
      responses:
        "200":
          description: Prometheus's text format
          content: {text/plain: {schema: {type: string}}}
  /webhook:
    post:
      operationId: deliverWebhook
      summary: Take a delivery from GitHub
      security: []
      parameters:
        - {name: X-Hub-Signature-256, in: header, required: true, schema: {type: string}}
        - {name: X-GitHub-Event, in: header, required: true, schema: {type: string, maxLength: 200}}
        - {name: X-GitHub-Delivery, in: header, required: true, schema: {type: string, maxLength: 200}}
      requestBody:
        required: true
        content:
          application/json: {schema: {type: object}}
          application/x-www-form-urlencoded:
            schema: {type: object, required: [payload], properties: {payload: {type: string}}}
      responses:
        "202": {description: "On disk, a repeat, or of an owner that is not served"}
        "204": {description: The bot has no use for the event}
        "400": {description: A header is missing or the body is malformed}
        "401": {description: The signature is missing or wrong}
        "413": {description: The body is over 25 MiB}
        "503": {description: It could not be stored}

components:
  securitySchemes:
    adminToken: {type: http, scheme: bearer, description: The admin token or a named one}

  parameters:
    Owner: {name: owner, in: path, required: true, schema: {type: string}}
    Name: {name: name, in: path, required: true, schema: {type: string}}
    Version: {name: version, in: path, required: true, schema: {type: integer, minimum: 1}}
    Number: {name: number, in: path, required: true, schema: {type: integer, minimum: 1}}
    IfMatch:
      name: If-Match
      in: header
      description: Fail unless this version, as the ETag gave it, is still the newest
      schema: {type: string}
    Author:
      name: X-Mergebot-Author
      in: header
      description: The history shows it as `api:NAME`, or after the name of a token
      schema: {type: string}

  requestBodies:
    File:
      description: The whole file, of at most 1 MiB. settings.md has its format
      required: true
      content:
        application/yaml: {schema: {type: [array, object]}}
        application/json: {schema: {type: [array, object]}}

  responses:
    RulesVersion:
      description: A version of the rules
      headers: {ETag: {description: The version in quotes, schema: {type: string}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/RulesVersion"}}}
    SettingsVersion:
      description: A version of the settings
      headers: {ETag: {description: The version in quotes, schema: {type: string}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/SettingsVersion"}}}
    Malformed:
      description: The JSON, or a number in the URL or If-Match, is malformed
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NotFound:
      description: There is no such version, pull request or repository
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Stale:
      description: If-Match names a version that is no longer the newest
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Invalid:
      description: The content is wrong, and nothing was stored
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Failure:
      description: 401 for a wrong token, 403 for one that falls short, 429 after too many, 502 if GitHub refused, 503 if unavailable for now
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
    Version:
      type: object
      required: [version, source, author, time]
      properties:
        version: {type: integer, description: 0 if nothing is stored}
        source: {type: string, enum: [admin, repository, defaults]}
        author: {type: [string, "null"]}
        time: {type: [string, "null"], format: date-time}
    Versions:
      type: object
      required: [versions]
      properties:
        versions: {type: array, items: {$ref: "#/components/schemas/Version"}}
    Rollback:
      type: object
      required: [version]
      properties:
        version: {type: integer}
    RulesVersion:
      type: object
      required: [version, source, author, time, rules, text]
      properties:
        version: {type: integer, description: 0 if nothing is stored}
        source: {type: string, enum: [admin, repository, defaults]}
        author: {type: [string, "null"]}
        time: {type: [string, "null"], format: date-time}
        rules: {type: [array, "null"], items: {$ref: "#/components/schemas/Rule"}}
        text: {type: string, description: The file as it was written}
        problem: {type: string, description: Why `rules` is null}
        origin: {type: string, description: Where the rules in force come from}
        notes: {type: array, items: {type: string}, description: Hidden files and overruled keys}
        warning: {type: string, description: The bot has never heard from this repository or owner}
    Rule:
      type: object
      required: [name, patterns, approved_by, mandatory_checks_name, ignore_flaky_failures, min_approvals]
      properties:
        name: {type: string}
        patterns: {type: array, items: {type: string}}
        approved_by: {type: array, items: {type: string}}
        mandatory_checks_name: {type: array, items: {type: string}}
        ignore_flaky_failures: {type: boolean}
        min_approvals: {type: integer}
        authors: {type: array, items: {type: string}}
    SettingsVersion:
      type: object
      required: [version, source, author, time, settings, text]
      properties:
        version: {type: integer, description: 0 if nothing is stored}
        source: {type: string, enum: [admin, repository, defaults]}
        author: {type: [string, "null"]}
        time: {type: [string, "null"], format: date-time}
        settings: {$ref: "#/components/schemas/Settings"}
        text: {type: string, description: The file as it was written}
        problem: {type: string, description: Why nothing lands}
        origins: {type: object, additionalProperties: {type: string}, description: Of each key that is not left to its default}
        notes: {type: array, items: {type: string}, description: Hidden files and overruled keys}
        warning: {type: string, description: The bot has never heard from this repository or owner}
    Settings:
      type: object
      description: In force, with every default filled in. config/settings.yaml has each section's keys
      required: [mode, merge, permissions, labels, ci, trunk, queue]
      properties:
        mode: {type: string, enum: [active, observe, paused]}
        merge: {type: object}
        permissions: {type: object, additionalProperties: {type: array, items: {type: string}}}
        labels: {type: object}
        ci: {type: object}
        trunk: {type: object}
        queue: {type: object}
        notify: {type: object, additionalProperties: {type: array, items: {type: string}}}
        locked: {type: array, items: {type: string}}
    Simulation:
      type: object
      required: [files]
      properties:
        files: {type: array, items: {type: string}}
        approvers: {type: array, items: {type: string}}
        teams: {type: object, additionalProperties: {type: array, items: {type: string}}}
        roles: {type: object, additionalProperties: {type: string, enum: [none, read, triage, write, maintain, admin]}}
        checks: {type: object, additionalProperties: {$ref: "#/components/schemas/Outcome"}}
        force: {type: boolean}
    Verdict:
      type: object
      required: [verdict, rule, why]
      properties:
        verdict: {type: string, enum: [ready, waiting, blocked]}
        rule: {type: [string, "null"], description: The first rule that passes}
        why: {type: [string, "null"], enum: [checks_pending, files, approval, checks_failed, null]}
    Outcome:
      type: string
      enum: [pending, success, neutral, skipped, failure, cancelled, timed_out, action_required, startup_failure, stale]
    Pull:
      type: object
      required: [state, head, blockers, checks, history]
      properties:
        state: {type: string, enum: [idle, waiting, queued, landing, merged, failed, cancelled, reverted]}
        head: {type: string}
        blockers: {type: array, items: {$ref: "#/components/schemas/Blocker"}}
        checks: {type: array, items: {$ref: "#/components/schemas/Check"}}
        history: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
    Blocker:
      type: object
      required: [cause, next_step, waiting]
      properties:
        cause: {type: string, description: Markdown}
        next_step: {type: string, description: Markdown}
        waiting: {type: boolean, description: Time alone may clear it}
    Check:
      type: object
      required: [name, status, class, failure, evidence, url]
      properties:
        name: {type: string}
        status: {$ref: "#/components/schemas/Outcome"}
        class: {type: [string, "null"], enum: [new, flaky, broken_trunk, quarantined, unstable, null]}
        failure: {type: [string, "null"]}
        evidence: {type: [string, "null"]}
        url: {type: [string, "null"]}
    AuditPage:
      type: object
      required: [entries, next]
      properties:
        entries: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
        next: {type: [integer, "null"], description: Null on the last page}
    AuditEntry:
      type: object
      required: [id, time, repository, actor, action, pull, bypass, detail]
      properties:
        repository: {type: string, description: OWNER/NAME or OWNER}
        bypass: {type: boolean}
        id: {type: integer}
        time: {type: string, format: date-time}
        actor: {type: string}
        action: {type: string}
        pull: {type: [integer, "null"]}
        detail: {type: string}
    Trunk:
      type: object
      required: [branch, red, issue, stable_branch, breakages, commits, jobs]
      properties:
        branch: {type: [string, "null"]}
        red: {type: boolean}
        issue: {type: [integer, "null"]}
        stable_branch: {$ref: "#/components/schemas/StableBranch"}
        breakages: {type: array, items: {$ref: "#/components/schemas/Breakage"}, description: One for the failures of a job that came and went together}
        commits: {type: array, items: {$ref: "#/components/schemas/Commit"}, description: Newest first}
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
    StableBranch:
      type: [object, "null"]
      required: [name, sha, refusal]
      properties:
        name: {type: string}
        sha: {type: [string, "null"]}
        refusal: {type: [string, "null"]}
    Commit:
      type: [object, "null"]
      required: [sha, title, pull, seen_at, required]
      properties:
        sha: {type: string}
        title: {type: string}
        pull: {type: [integer, "null"]}
        seen_at: {type: string, format: date-time}
        required: {type: string, enum: [success, failure, pending]}
    Job:
      type: object
      required: [name, results]
      properties:
        name: {type: string}
        results: {type: array, items: {type: [string, "null"]}, description: An outcome or null for each commit}
    Breakage:
      type: object
      required: [job, counts, failure, failures, url, first_bad, last_good, suspects, suspect_commits, fixed_by]
      properties:
        job: {type: string}
        counts: {type: boolean, description: It makes the branch red now}
        failure: {type: [string, "null"]}
        url: {type: [string, "null"]}
        failures: {type: array, items: {type: string}}
        suspect_commits: {type: array, items: {$ref: "#/components/schemas/Commit"}}
        first_bad: {$ref: "#/components/schemas/Commit"}
        last_good: {$ref: "#/components/schemas/Commit"}
        suspects: {type: [integer, "null"], description: 1 if first_bad is the culprit. Null if the cause may be older}
        fixed_by: {$ref: "#/components/schemas/Commit"}
    Tests:
      type: object
      required: [since, flaky_total, flaky, quarantined, not_run_total, not_run]
      properties:
        since: {type: string, format: date-time}
        flaky_total: {type: integer}
        flaky: {type: array, items: {$ref: "#/components/schemas/FlakyTest"}}
        quarantined: {type: array, items: {$ref: "#/components/schemas/Quarantine"}}
        not_run_total: {type: integer}
        not_run: {type: array, items: {$ref: "#/components/schemas/IdleTest"}}
    FlakyTest:
      type: object
      required: [test, job, failures, last_failed_at, evidence, quarantined, quarantine_issue]
      properties:
        test: {type: string}
        job: {type: string}
        failures: {type: integer}
        last_failed_at: {type: string, format: date-time}
        evidence: {type: array, items: {$ref: "#/components/schemas/Flake"}}
        quarantined: {type: boolean}
        quarantine_issue: {type: [object, "null"], properties: {title: {type: string}, url: {type: string}}}
    Quarantine:
      type: object
      required: [test, issue, since, passing]
      properties:
        test: {type: string}
        issue: {type: [integer, "null"]}
        since: {type: string, format: date-time}
        passing: {type: boolean}
    Report:
      type: object
      required: [check, format, failure, failures, complete]
      properties:
        check: {type: string}
        format: {type: string, enum: [log, junit]}
        failure: {type: [string, "null"]}
        failures: {type: array, items: {type: string}}
        complete: {type: boolean, description: False if more may have failed than is named}
    Flake:
      type: object
      required: [failed_on, passed_on]
      properties:
        failed_on: {type: string}
        passed_on: {type: string}
    IdleTest:
      type: object
      required: [test, workflow, why, last_listed_at, last_run_at]
      properties:
        test: {type: string}
        workflow: {type: string}
        why: {type: string, enum: [skipped, vanished, stopped]}
        last_listed_at: {type: string, format: date-time}
        last_run_at: {type: [string, "null"], format: date-time}
    Queues:
      type: object
      required: [queues]
      properties:
        queues: {type: array, items: {$ref: "#/components/schemas/Queue"}}
    Queue:
      type: object
      required: [branch, tip, failure_rate, run_seconds, entries, candidates]
      properties:
        branch: {type: string}
        tip: {type: [string, "null"]}
        failure_rate: {type: number, description: The recent share of entries that were blamed}
        run_seconds: {type: integer, description: The typical time of a candidate}
        entries: {type: array, items: {$ref: "#/components/schemas/QueueEntry"}}
        candidates: {type: array, items: {$ref: "#/components/schemas/QueueCandidate"}}
    QueueEntry:
      type: object
      required: [position, pull, pulls, head, requester, priority, lanes, state, held, joined_at, expected_at]
      properties:
        position: {type: integer}
        pull: {type: integer}
        pulls: {type: array, items: {type: integer}, description: Its whole stack}
        head: {type: string}
        requester: {type: string}
        priority: {type: string, enum: [high, normal, low]}
        lanes: {type: [array, "null"], items: {type: string}, description: Null for all of them}
        state: {type: string, enum: [waiting, testing, passed, held]}
        held: {type: [string, "null"], description: Why}
        joined_at: {type: string, format: date-time}
        expected_at: {type: [string, "null"], format: date-time}
    QueueCandidate:
      type: object
      required: [commit, branch, pulls, lanes, result, failure, rerun, started_at]
      properties:
        commit: {type: string}
        branch: {type: [string, "null"]}
        pulls: {type: array, items: {type: integer}}
        lanes: {type: [array, "null"], items: {type: string}}
        result: {type: string, enum: [running, passed, failed]}
        failure: {type: [string, "null"]}
        rerun: {type: boolean}
        started_at: {type: string, format: date-time}
    Comment:
      type: object
      required: [comment]
      properties:
        comment: {type: string}
    Commands:
      type: object
      required: [commands]
      properties:
        commands: {type: array, items: {$ref: "#/components/schemas/Command"}}
    Command:
      type: object
      required: [command, args]
      properties:
        command: {type: string, description: Its name or `error`}
        args: {$ref: "#/components/schemas/Arguments"}
        message: {type: string}
        usage: {type: string}
        suggestion: {type: string}
    Arguments:
      type: object
      description: Only what the line gave
      properties:
        green: {type: boolean}
        ignore_current: {type: boolean}
        when_ready: {type: boolean}
        priority: {type: string, enum: [high, normal, low]}
        force: {type: string, description: The reason}
        rebase: {type: [string, boolean], description: A branch or true}
        message: {type: string}
        classification: {type: string}
        stable: {type: boolean}
        branch: {type: string}
        labels: {type: array, items: {type: string}}
        onto: {type: string}
        fixes: {type: string}
        topic: {type: string}
