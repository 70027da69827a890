openapi: 3.1.0
info:
  title: Alicorn
  version: "1"
  description: >-
    Alicorn's own routes. Those that it shares with YuniKorn, under /ws/v1/, are described in docs/rest.md. A field that
    is not required is left out when it is empty. Later releases may add fields, causes and outlooks.
paths:
  /api/v1/explain/pods/{namespace}/{name}:
    get:
      operationId: explainPod
      summary: Why a pod waits, and what would let it run
      parameters:
        - {name: namespace, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The verdict that the scheduler would reach now.
          content: {application/json: {schema: {$ref: "#/components/schemas/PodExplanation"}}}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/explain/applications/{id}:
    get:
      operationId: explainApplication
      summary: Why an application's pods wait, or why it was rejected
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}, description: It may hold a slash.}
      responses:
        "200":
          description: One explanation for each kind of waiting pod.
          content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationExplanation"}}}
        "404": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/usage:
    get:
      operationId: getUsage
      summary: Resource-seconds by queue or by user, running pods included
      parameters:
        - {name: by, in: query, schema: {enum: [queue, user], default: queue}}
      responses:
        "200":
          description: The usage, and the period that it covers.
          content: {application/json: {schema: {$ref: "#/components/schemas/Usage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error"}
  /api/v1/openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This file
      responses:
        "200":
          description: This file.
          content: {application/yaml: {}}
components:
  responses:
    Error:
      description: The cause, and what to do. 503 means that the scheduler is starting or stopping.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [status_code, message, description]
      properties:
        status_code: {type: integer}
        message: {type: string}
        description: {type: string, description: The same as message.}
    Time: {type: string, format: date-time}
    Resources:
      type: object
      description: By name. vcore is in thousandths of a core, and memory in bytes.
      additionalProperties: {type: integer}
    PodExplanation:
      type: object
      required: [namespace, name, created, cause, summary]
      properties:
        namespace: {type: string}
        name: {type: string}
        application: {type: string}
        queue: {type: string}
        user: {type: string}
        created: {$ref: "#/components/schemas/Time"}
        request: {$ref: "#/components/schemas/Resources"}
        node: {type: string, description: Once it has one.}
        cause:
          description: The one thing that keeps it from running; none once it is bound.
          enum: [none, gates, admission, rejected, unsupported, gang, gang-turn, queue-applications, user-applications,
                 user-quota, queue-quota, volume-claim, nodes, victims, placeholder, turn, volumes, bind]
        summary: {type: string, description: "One line for people, which is also the pod's event."}
        limit: {$ref: "#/components/schemas/Limit"}
        nodes: {$ref: "#/components/schemas/Nodes"}
        gang: {$ref: "#/components/schemas/Gang"}
        turnOf: {type: string, description: The application whose gang goes first.}
        placeholders:
          type: array
          description: Why its gang's placeholders wait, one of each kind.
          items: {$ref: "#/components/schemas/PodExplanation"}
        holders:
          type: array
          description: The applications that have what it needs, largest first.
          maxItems: 5
          items: {$ref: "#/components/schemas/Holder"}
        podsAhead: {type: integer, minimum: 0, description: Pods of its queue that are offered room before it.}
        preemption: {$ref: "#/components/schemas/Preemption"}
        remedies: {type: array, items: {type: string}, description: Changes that would each remove the cause.}
        placement: {$ref: "#/components/schemas/Placement"}
    Limit:
      type: object
      required: [kind, name, resource, used, limit, asked]
      properties:
        kind: {enum: [queue, user, group]}
        name: {type: string}
        queue: {type: string, description: Where the limit is set.}
        resource: {type: string, description: "The name of a resource, or applications."}
        used: {type: integer}
        limit: {type: integer}
        asked: {type: integer}
    Nodes:
      type: object
      required: [total]
      properties:
        total: {type: integer}
        counts:
          type: array
          description: Most nodes first.
          items:
            type: object
            required: [reason, nodes]
            properties:
              reason: {type: string}
              nodes: {type: integer}
        nearestMiss:
          type: object
          required: [node]
          properties:
            node: {type: string}
            reason: {type: string, description: The rule that refuses the pod there.}
            lacking: {$ref: "#/components/schemas/Resources"}
        reserved: {type: string, description: The node that is kept for the pod.}
    Gang:
      type: object
      required: [phase, style]
      properties:
        phase: {enum: [forming, formed, resuming, failing, over]}
        style: {enum: [soft, hard]}
        deadline: {$ref: "#/components/schemas/Time"}
        groups:
          type: array
          items:
            type: object
            required: [name, members, placed, count, replaced, timedOut]
            properties:
              name: {type: string}
              size: {$ref: "#/components/schemas/Resources"}
              members: {type: integer}
              placed: {type: integer, description: Placeholders that hold room now.}
              count: {type: integer, description: Placeholders ever seen.}
              replaced: {type: integer}
              timedOut: {type: integer, description: Placeholders that ended in any other way.}
    Holder:
      type: object
      required: [application]
      properties:
        application: {type: string}
        queue: {type: string}
        user: {type: string}
        used: {$ref: "#/components/schemas/Resources"}
    Preemption:
      type: object
      required: [outlook, text]
      properties:
        outlook:
          enum: [no-use, switched-off, pod-never-preempts, no-guarantee, over-guarantee, fenced, too-young,
                 not-searched-yet, nobody-over-guarantee, not-enough, under-way]
        text: {type: string}
        at: {$ref: "#/components/schemas/Time", description: "The next try, or when the victims must have gone."}
        victims: {type: array, items: {type: string}, description: Each as namespace/name.}
    Placement:
      type: array
      description: What each placement rule did with a rejected application.
      items:
        type: object
        required: [rule, outcome]
        properties:
          rule: {type: string}
          outcome: {type: string}
    ApplicationExplanation:
      type: object
      required: [application, state, summary, placedPods, waitingPods]
      properties:
        application: {type: string}
        queue: {type: string}
        user: {type: string}
        state: {enum: [New, Accepted, Resuming, Running, Completing, Completed, Failing, Failed, Rejected]}
        summary: {type: string}
        placedPods: {type: integer}
        waitingPods: {type: integer}
        waiting:
          type: array
          description: The kinds of waiting pod, most urgent first. The first pod of a kind stands for them all.
          maxItems: 10
          items:
            type: object
            required: [pods, first]
            properties:
              pods: {type: integer}
              first: {$ref: "#/components/schemas/PodExplanation"}
        placement: {$ref: "#/components/schemas/Placement"}
    Usage:
      type: object
      required: [by, from, to, started, rows]
      properties:
        by: {enum: [queue, user]}
        from: {$ref: "#/components/schemas/Time", description: "The earliest bind that counts, or else started."}
        to: {$ref: "#/components/schemas/Time"}
        started:
          $ref: "#/components/schemas/Time"
          description: When the scheduler started. Pods that had ended by then are not counted.
        rows:
          type: array
          description: By name. A queue's row leaves out the queues below it.
          items:
            type: object
            required: [name, resourceSeconds]
            properties:
              name: {type: string}
              resourceSeconds:
                type: object
                description: Seconds times the amount, in the units of Resources.
                additionalProperties: {type: number}
    ChangePlan:
      type: object
      description: What `alicorn plan -o json` prints.
      required: [version, changes, horizonSeconds, settings, queues, overLimit, podCounts, pods, resubmitted, notes]
      properties:
        version: {const: 1}
        changes: {type: boolean, description: Whether any list but the notes has an item.}
        horizonSeconds: {type: integer, description: How far it looks ahead.}
        settings: {type: array, items: {$ref: "#/components/schemas/SettingChange"}}
        queues:
          type: array
          items:
            type: object
            required: [queue, action, settings]
            properties:
              queue: {type: string}
              action: {enum: [create, change, drain, remove]}
              settings: {type: array, items: {$ref: "#/components/schemas/SettingChange"}}
              applications: {type: integer, description: Those that keep it draining.}
        overLimit:
          type: array
          items:
            type: object
            required: [kind, name, queue, resource, used, limit]
            properties:
              kind: {enum: [queue, user, group]}
              name: {type: string}
              queue: {type: string}
              resource: {type: string, description: "The name of a resource, or applications."}
              used: {type: integer}
              limit: {type: integer}
        podCounts: {type: object, description: By fate., additionalProperties: {type: integer}}
        pods: {type: array, items: {$ref: "#/components/schemas/PodChange"}}
        resubmitted:
          type: array
          description: Applications that would be placed differently if they were submitted again.
          items:
            type: object
            required: [application, user]
            properties:
              application: {type: string}
              user: {type: string}
              before: {type: string, description: The queue. Absent if it is rejected.}
              after: {type: string}
              rejection: {type: string}
        notes: {type: array, items: {type: string}}
    SettingChange:
      type: object
      required: [setting]
      properties:
        setting: {type: string}
        before: {type: string, description: Absent if it is not set.}
        after: {type: string}
    Fate: {enum: [start, wait, preempt, keep, fail]}
    PodChange:
      type: object
      required: [namespace, name, fate, otherwise, application, user, request]
      properties:
        namespace: {type: string}
        name: {type: string}
        fate: {$ref: "#/components/schemas/Fate"}
        otherwise: {$ref: "#/components/schemas/Fate", description: If the configuration were left alone.}
        application: {type: string}
        queue: {type: string}
        user: {type: string}
        request: {$ref: "#/components/schemas/Resources"}
        placeholder: {type: boolean}
        node: {type: string}
        reason: {type: string}
        afterSeconds: {type: integer, description: "From the change until it starts, is preempted or fails."}
